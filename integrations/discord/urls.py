"""URL routes for a campaign's Discord settings."""

from django.urls import path

from integrations.discord import views

urlpatterns = [
    path("c/<slug:slug>/settings/discord/", views.edit_webhook, name="discord"),
    path("c/<slug:slug>/settings/discord/test/", views.send_test_post, name="test_discord"),
    path(
        "c/<slug:slug>/settings/discord/dismiss/", views.dismiss_dropped_post_notice, name="dismiss_discord"
    ),
]
