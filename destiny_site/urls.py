"""The root URL configuration and the error handlers."""

from django.urls import include, path

from destiny_site import views
from destiny_site.api import api_urls

handler400 = views.handle_bad_request
handler404 = views.handle_not_found
handler500 = views.handle_server_error

campaign_patterns = [
    path("", include("characters.urls")),
    path("", include("communities.urls")),
    path("", include("downtime.urls")),
    path("", include("conflicts.urls")),
    path("", include("crafting.urls")),
    path("", include("settlements.urls")),
    path("", include("morale.urls")),
    path("", include("minimal_d6.urls")),
    path("", include("maps.urls")),
]

urlpatterns = [
    path("", include("campaigns.urls")),
    path("healthz", views.health, name="health"),
    path("about/", views.about, name="about"),
    path("accounts/", include("accounts.urls")),
    path("api/v1/", api_urls),
    path("c/<slug:slug>/", include(campaign_patterns)),
    path("s/<slug:token>/", include("maps.shared_urls")),
    path("", include("api.urls")),
    path("", include("integrations.urls")),
    path("", include("archive.urls")),
    path("", include("search.urls")),
]
