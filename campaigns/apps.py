"""The app configuration, which registers the Destiny rule set, menu items and listeners."""

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns import panels  # noqa: F401
        from campaigns.models import DESTINY
        from campaigns.realtime import board_cache, broadcast
        from campaigns.realtime.hub import hub
        from campaigns.registry import HOUSE_RULES, MENU, RULE_SETS, MenuItem, RuleGroup, RuleSet
        from campaigns.rules import house_rules

        autodiscover_modules("removal", "merge_policies")
        broadcast.listeners += [board_cache.invalidate_shared_page, hub.notify_changed]
        RULE_SETS.add(
            RuleSet(DESTINY, "Destiny", "communities, long-term tasks, crafting and conflicts"), order=0
        )
        vague_amount_rules = (house_rules.FEW, house_rules.SEVERAL_DAYS, house_rules.SEVERAL_MONTHS)
        HOUSE_RULES.add(RuleGroup("vague", "Vague amounts", vague_amount_rules), order=0, rule_set=DESTINY)
        MENU.add(MenuItem("Home", "house", "campaigns:home", tab=True), order=0)
        MENU.add(MenuItem("Table", "radio-tower", "campaigns:table", tab=True), order=5)
        MENU.add(MenuItem("People", "user-plus", "campaigns:people"), order=90)
        MENU.add(MenuItem("Ledger", "undo-2", "campaigns:ledger", gm_only=True), order=92)
        MENU.add(MenuItem("Your changes", "undo-2", "campaigns:own_changes"), order=93)
        MENU.add(MenuItem("Settings", "settings", "campaigns:settings", gm_only=True), order=95)
