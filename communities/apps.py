"""Registers the app's menu item, house rules, panels, day hooks and reconcilers."""

from django.apps import AppConfig


class CommunitiesConfig(AppConfig):
    name = "communities"

    def ready(self) -> None:
        """Register the app's menu item, house rules, panels, day hooks and reconcilers."""
        from campaigns.models import DESTINY
        from campaigns.registry import (
            DAY_PHASE_HOOKS,
            HOUSE_RULES,
            MENU,
            RECONCILERS,
            TERMINAL_CONDITIONS,
            DayPhase,
            MenuItem,
            ReconcileStage,
            RuleGroup,
        )
        from communities import panels  # noqa: F401
        from communities.rules import contributions, growth
        from communities.services import damage, founding, modifiers

        MENU.add(MenuItem("Community", "castle", "communities:region", tab=True), order=10, rule_set=DESTINY)
        HOUSE_RULES.add(RuleGroup("growth", "Growth and recovery", growth.RULES), order=10, rule_set=DESTINY)
        HOUSE_RULES.add(
            RuleGroup("types", "What each type adds", contributions.RULES), order=12, rule_set=DESTINY
        )
        DAY_PHASE_HOOKS[DayPhase.EXPIRY].add(modifiers.expire_modifiers, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.RECOVERY].add(damage.apply_daily_recovery, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.GROWTH].add(founding.grow_communities, rule_set=DESTINY)
        RECONCILERS.add(damage.clamp_damage, order=ReconcileStage.DAMAGE, rule_set=DESTINY)
        RECONCILERS.add(founding.update_emergence_countdowns, order=ReconcileStage.TIMERS, rule_set=DESTINY)
        TERMINAL_CONDITIONS.add(damage.find_terminal_conditions, rule_set=DESTINY)
