"""Includes the URL routes for campaign files, deletion and handouts."""

from django.urls import include, path

app_name = "archive"

urlpatterns = [
    path("", include("archive.campaign_file.urls")),
    path("", include("archive.deletion.urls")),
    path("", include("archive.handouts.urls")),
]
