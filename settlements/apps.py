"""Registers the Settlements rule set with its house rules, menus, panels and day hook."""

from django.apps import AppConfig


class SettlementsConfig(AppConfig):
    name = "settlements"

    def ready(self) -> None:
        """Register the rule set with its house rules, menus, panels and day hook."""
        from campaigns import registry
        from campaigns.registry import DayPhase, MenuItem, RuleGroup, RuleSet
        from settlements import panels  # noqa: F401
        from settlements.models import SETTLEMENTS
        from settlements.rules import house_rules
        from settlements.services import troubles

        about = "places to roll up and visit, with troubles that grow as months pass"
        registry.RULE_SETS.add(RuleSet(SETTLEMENTS, "Settlements", about), order=10)
        registry.HOUSE_RULES.add(
            RuleGroup(SETTLEMENTS, "Settlements", house_rules.RULES, house_rules.validate_location_range),
            order=70,
            rule_set=SETTLEMENTS,
        )
        registry.MENU.add(
            MenuItem("Settlements", "store", "settlements:list", tab=True), order=60, rule_set=SETTLEMENTS
        )
        registry.SETTINGS_MENU.add(
            MenuItem("Settlement tables", "dices", "settlements:tables"), rule_set=SETTLEMENTS
        )
        registry.DAY_PHASE_HOOKS[DayPhase.TROUBLES].add(troubles.apply_monthly_marks, rule_set=SETTLEMENTS)
