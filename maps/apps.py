"""Registers the app's menu item, house rules and panels."""

from django.apps import AppConfig


class MapsConfig(AppConfig):
    name = "maps"

    def ready(self) -> None:
        """Register the app's menu item, house rules and panels."""
        from campaigns.models import DESTINY
        from campaigns.registry import HOUSE_RULES, MENU, MenuItem, RuleGroup
        from maps import panels  # noqa: F401
        from maps.rules.reactive_fields import BOSON_ROD, PARKED_VEHICLE

        HOUSE_RULES.add(
            RuleGroup("fields", "Reactive fields", (BOSON_ROD, PARKED_VEHICLE)), order=55, rule_set=DESTINY
        )
        MENU.add(MenuItem("Map", "map", "maps:index"), order=45, rule_set=DESTINY)
