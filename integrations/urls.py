"""Includes the URL routes for Discord, Foundry and spreadsheets."""

from django.urls import include, path

app_name = "integrations"

urlpatterns = [
    path("", include("integrations.discord.urls")),
    path("", include("integrations.foundry.urls")),
    path("", include("integrations.spreadsheets.urls")),
]
