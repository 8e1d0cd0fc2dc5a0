"""Registers the conflicts app's menu item, house rules, panels and time hooks."""

from django.apps import AppConfig


class ConflictsConfig(AppConfig):
    name = "conflicts"

    def ready(self) -> None:
        from campaigns.models import DESTINY
        from campaigns.registry import (
            ADVANCE_BLOCKERS,
            DAY_PHASE_HOOKS,
            HOUSE_RULES,
            MENU,
            DayPhase,
            MenuItem,
            RuleGroup,
        )
        from communities.services.stats import ASSIGNMENT_PROVIDERS
        from conflicts import panels  # noqa: F401
        from conflicts.rules import community_tasks, disasters, forecast
        from conflicts.services import commands, hordes

        MENU.add(MenuItem("Conflicts", "swords", "conflicts:index"), order=40, rule_set=DESTINY)
        conflict_rules = RuleGroup(
            "conflicts", "Conflicts", (forecast.STALEMATE_EXCHANGES, *community_tasks.RULES)
        )
        disaster_rules = RuleGroup("disasters", "Disasters", sum(disasters.RULES.values(), ()))
        HOUSE_RULES.add(conflict_rules, order=35, rule_set=DESTINY)
        HOUSE_RULES.add(disaster_rules, order=36, rule_set=DESTINY)
        ADVANCE_BLOCKERS.add(commands.get_advance_blocker, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.RECOVERY].add(hordes.apply_daily_recovery, rule_set=DESTINY)
        ASSIGNMENT_PROVIDERS.add(hordes.find_led_horde, rule_set=DESTINY)
