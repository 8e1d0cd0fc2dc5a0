"""The app configuration, which registers the API tokens panel."""

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "api"

    def ready(self) -> None:
        from api import panels  # noqa: F401
