"""URL routes of character sheets, belongings, checks and counters."""

from django.urls import include, path

from characters.views import rolls, sheets

app_name = "characters"

character_patterns = [
    path("", sheets.show_sheet, name="sheet"),
    path("edit/", sheets.edit_character, name="edit"),
    path("away/", sheets.set_presence, {"present": False}, name="away"),
    path("back/", sheets.set_presence, {"present": True}, name="back"),
    path("invite/", sheets.invite_player, name="invite"),
    path("rolls/", rolls.list_rolls, name="rolls"),
    path("check/", rolls.roll_check, name="check"),
    path("check/odds/", rolls.show_check_odds, name="odds"),
    path("rest-day/", rolls.spend_rest_day, name="rest_day"),
    path("pools/<slug:pool>/spend/", rolls.adjust_pool, {"points": -1}, name="spend"),
    path("pools/<slug:pool>/gain/", rolls.adjust_pool, {"points": 1}, name="gain"),
    path("pools/<slug:pool>/recover/", rolls.roll_recovery, name="recover"),
    path("counters/<slug:counter>/down/", rolls.adjust_counter, {"direction": -1}, name="lower_counter"),
    path("counters/<slug:counter>/up/", rolls.adjust_counter, {"direction": 1}, name="raise_counter"),
    path("has/<slug:part>/new/", sheets.edit_belonging, name="add"),
    path("has/<slug:part>/<uuid:row_pk>/", sheets.edit_belonging, name="change"),
]

urlpatterns = [
    path("characters/", sheets.list_characters, name="party"),
    path("characters/new/", sheets.create_character, name="new"),
    path("characters/award/", sheets.award_xp, name="award"),
    path("characters/<uuid:pk>/", include(character_patterns)),
]
