"""The app configuration, which registers the Discord hooks and the import menu items."""

from django.apps import AppConfig


class IntegrationsConfig(AppConfig):
    name = "integrations"

    def ready(self) -> None:
        from campaigns.models import DESTINY
        from campaigns.registry import AFTER_COMMIT, AFTER_REDO, AFTER_UNDO, SETTINGS_MENU, MenuItem
        from characters.services.roster import CHARACTER_CREATORS
        from integrations.discord import (
            announcements,
            panels,  # noqa: F401
        )

        AFTER_COMMIT.add(announcements.announce_entry)
        AFTER_UNDO.add(announcements.refresh_announcements)
        AFTER_REDO.add(announcements.refresh_announcements)
        CHARACTER_CREATORS.add(
            MenuItem("Import from Foundry", "upload", "integrations:foundry"), order=90, rule_set=DESTINY
        )
        SETTINGS_MENU.add(
            MenuItem("Foundry VTT", "users", "integrations:foundry"), order=82, rule_set=DESTINY
        )
        SETTINGS_MENU.add(MenuItem("Spreadsheets", "file-spreadsheet", "integrations:sheets"), order=84)
        SETTINGS_MENU.add(MenuItem("Discord", "message-square", "integrations:discord"), order=80)
