"""URL routes of the pages that create and revoke API tokens."""

from django.urls import path

from api import views

# The namespace `api` belongs to the JSON endpoints.
app_name = "api_tokens"

urlpatterns = [
    path("tokens/new/", views.create_token, name="new"),
    path("tokens/<uuid:pk>/revoke/", views.revoke_token, name="revoke"),
]
