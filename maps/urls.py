"""URL routes of the map pages, their edits and the board's map fragment."""

from django.urls import include, path

from maps.views import display, editing

app_name = "maps"

map_patterns = [
    path("", display.show_first_map, name="index"),
    path("<uuid:pk>/", display.show_community_map, name="map"),
    path("<uuid:pk>/picture.webp", display.serve_picture, name="picture"),
    path("<uuid:pk>/picture/", editing.edit_picture, name="edit_picture"),
    path("<uuid:pk>/settings/", editing.edit_layout, name="settings"),
    path("<uuid:pk>/draw/", editing.draw_shape, name="draw"),
    path("<uuid:pk>/districts/new/", editing.create_district, name="new_district"),
    path("<uuid:pk>/shapes/new/", editing.create_shape, name="new_shape"),
    path("districts/<uuid:pk>/", editing.edit_district, name="district"),
    path("shapes/<uuid:pk>/", editing.edit_shape, name="shape"),
    path("shapes/<uuid:pk>/move/", editing.move_corner, name="move_corner"),
    path("sites/<uuid:pk>/", editing.edit_placement, name="site"),
    path("sites/<uuid:pk>/move/", editing.move_structure, name="move"),
    path("sites/<uuid:pk>/safe/", editing.move_to_safe_site, name="safe_site"),
    path("sites/<uuid:pk>/exempt/<uuid:other>/", editing.set_exemption, name="exempt"),
]

# The board has the same HTML for members and for the shared link, so both serve map/<pk>/.
urlpatterns = [
    path("map/", include(map_patterns)),
    path("table/map/<uuid:pk>/", display.show_board_map, name="table"),
]
