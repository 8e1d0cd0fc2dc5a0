"""URL routes of the web app manifests."""

from django.urls import path

from campaigns.web.manifest import views

urlpatterns = [
    path("app.webmanifest", views.serve_site_manifest, name="manifest"),
    path("s/<slug:token>/app.webmanifest", views.serve_shared_manifest, name="shared_manifest"),
]
