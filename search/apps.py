"""The app configuration, which registers the Search menu item."""

from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        from campaigns.registry import MENU, MenuItem

        MENU.add(MenuItem("Search", "search", "search:search"), order=85)
