"""Registers the app's menu item, house rules, panels and hooks."""

from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        """Register the app's menu item, house rules, panels, and invite and day hooks."""
        from campaigns.models import DESTINY
        from campaigns.registry import (
            DAY_PHASE_HOOKS,
            HOUSE_RULES,
            INVITE_ACCEPTED_HOOKS,
            MENU,
            DayPhase,
            MenuItem,
            RuleGroup,
        )
        from characters import panels  # noqa: F401
        from characters.rules import checks, iotum
        from characters.services import pools, roster

        MENU.add(MenuItem("Characters", "users", "characters:party", tab=True), order=15)
        HOUSE_RULES.add(RuleGroup("checks", "Checks", checks.RULES), order=5, rule_set=DESTINY)
        HOUSE_RULES.add(
            RuleGroup("iotum", "Iotum table", iotum.RULES, iotum.validate_table), order=45, rule_set=DESTINY
        )
        INVITE_ACCEPTED_HOOKS.add(roster.assign_character)
        DAY_PHASE_HOOKS[DayPhase.EXPIRY].add(pools.expire_pool_modifiers)
        DAY_PHASE_HOOKS[DayPhase.RECOVERY].add(pools.restore_all_pools)
