"""URL routes of settlements, troubles, visits and roll tables."""

from django.urls import URLPattern, URLResolver, include, path

from settlements.views import community_links, roll_tables, settlements, troubles, visits

app_name = "settlements"

settlement_patterns = [
    path("", settlements.show_settlement, name="detail"),
    path("edit/", settlements.edit_settlement, name="edit"),
    path("reroll/", settlements.reroll_draft, name="reroll"),
    path("keep/", settlements.keep_draft, name="keep"),
    path("status/up/", settlements.change_status, {"step": 1}, name="raise_status"),
    path("status/down/", settlements.change_status, {"step": -1}, name="lower_status"),
    path("shift/end/", settlements.end_shift, name="end_shift"),
    path("districts/new/", settlements.add_district, name="add_district"),
    path("locations/new/", settlements.add_location, name="add_location"),
    path("troubles/new/", troubles.add_trouble, name="add_trouble"),
    path("troubles/roll/", troubles.roll_trouble, name="roll_trouble"),
    path("visit/", visits.start_visit, name="arrive"),
    path("neighbour/", community_links.create_linked_community, name="make_neighbour"),
]

app_patterns: list[URLPattern | URLResolver] = [
    path("", settlements.list_settlements, name="list"),
    path("new/", settlements.edit_settlement, name="add"),
    path("generate/", settlements.generate_draft, name="generate"),
    path("<uuid:pk>/", include(settlement_patterns)),
    path("communities/<uuid:pk>/", community_links.create_linked_settlement, name="describe"),
    path("districts/<uuid:pk>/", settlements.edit_district, name="edit_district"),
    path("locations/<uuid:pk>/", settlements.edit_location, name="edit_location"),
    path("locations/<uuid:pk>/trouble/", troubles.start_location_trouble, name="track_trouble"),
    path("troubles/<uuid:pk>/", troubles.edit_trouble, name="edit_trouble"),
    path("troubles/<uuid:pk>/help/", troubles.add_help, name="help"),
    path("troubles/<uuid:pk>/impede/", troubles.impede_trouble, name="impede"),
    path("troubles/<uuid:pk>/abandon/", troubles.abandon_trouble, name="abandon"),
    path("visit/", visits.show_visit, name="visit"),
    path("visit/act/", visits.submit_action, name="act"),
    path("visit/party/", visits.edit_party, name="edit_party"),
    path("visit/leave/", visits.end_visit, name="leave"),
    path("visits/<int:number>/", visits.show_visit_log, name="visit_log"),
    path("tables/", roll_tables.list_tables, name="tables"),
    path("tables/<slug:key>/", roll_tables.edit_table, name="edit_table"),
    path("tables/<slug:key>/roll/", roll_tables.roll_table_entry, name="roll_table"),
]

urlpatterns = [path("settlements/", include(app_patterns))]
