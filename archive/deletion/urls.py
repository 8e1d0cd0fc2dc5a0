"""URL routes that delete and restore a campaign."""

from django.urls import path

from archive.deletion import views

urlpatterns = [
    path("c/<slug:slug>/settings/delete/", views.delete_campaign, name="delete"),
    path("deleted/<uuid:pk>/restore/", views.restore_deleted_campaign, name="restore"),
]
