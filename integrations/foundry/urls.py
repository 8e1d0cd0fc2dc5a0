"""URL routes for the import and export of Foundry actors."""

from django.urls import path

from integrations.foundry import views

urlpatterns = [
    path("c/<slug:slug>/characters/foundry/", views.upload_actors, name="foundry"),
    path("c/<slug:slug>/characters/foundry/<uuid:pk>/", views.preview_import, name="foundry_preview"),
    path("c/<slug:slug>/communities/<uuid:pk>/actor.json", views.export_community, name="foundry_export"),
]
