"""URL routes for the chronicle download and the printable community sheet."""

from django.urls import path

from archive.handouts import views

urlpatterns = [
    path("c/<slug:slug>/chronicle.md", views.download_chronicle, name="chronicle"),
    path("c/<slug:slug>/communities/<uuid:pk>/print/", views.show_community_sheet, name="print"),
]
