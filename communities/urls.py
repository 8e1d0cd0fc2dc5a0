"""URL routes of communities, their parts and a PC's allegiance."""

from django.urls import include, path

from communities import views

app_name = "communities"

community_patterns = [
    path("", views.show_community, name="detail"),
    path("edit/", views.edit_community, name="edit"),
    path("pools/<slug:pool>/harm/", views.adjust_community_pool, {"points": -1}, name="harm"),
    path("pools/<slug:pool>/heal/", views.adjust_community_pool, {"points": 1}, name="heal"),
    path("founding/<slug:key>/", views.set_founding_requirement, name="tick"),
    path("hasten/", views.promote_base, name="hasten"),
    path("rebuild/", views.start_rebuilding, name="rebuild"),
    path("revive/", views.revive_community, name="revive"),
    path("break-away/", views.make_satellite_independent, name="break_away"),
    path("has/<slug:kind>/new/", views.edit_part, name="add"),
    path("has/<slug:kind>/<uuid:row_pk>/", views.edit_part, name="change"),
]

urlpatterns = [
    path("communities/", views.list_communities, name="region"),
    path("communities/new/", views.create_community, name="new"),
    path("communities/<uuid:pk>/", include(community_patterns)),
    path("characters/<uuid:pk>/allegiance/", views.edit_allegiance, name="allegiance"),
]
