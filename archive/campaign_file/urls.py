"""URL routes for the export and import of a campaign file."""

from django.urls import path

from archive.campaign_file import views

urlpatterns = [
    path("import/", views.import_campaign, name="import"),
    path("c/<slug:slug>/settings/keeping/", views.show_export_page, name="export_or_delete"),
    path("c/<slug:slug>/export.json", views.download_campaign, name="export"),
]
