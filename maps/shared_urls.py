"""Map routes under the campaign's shared link."""

from django.urls import path

from maps.views import display

app_name = "shared_maps"

urlpatterns = [
    path("map/<uuid:pk>/", display.show_shared_map, name="map"),
    path("map/<uuid:pk>/picture.webp", display.serve_shared_picture, name="picture"),
]
