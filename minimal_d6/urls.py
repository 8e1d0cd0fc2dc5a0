"""URL routes for MinimalD6 character sheets and the fight tracker."""

from django.urls import include, path

from minimal_d6.views import fights, sheets

app_name = "minimal_d6"

sheet_patterns = [
    path("edit/", sheets.edit_sheet, name="edit"),
    path("level/", sheets.gain_level, name="gain_level"),
    path("advance/", sheets.spend_level_choice, name="advance"),
    path("roll/", sheets.roll_from_sheet, name="roll"),
    path("rest/", sheets.take_rest, name="rest"),
    path("use/<uuid:item_pk>/", sheets.use_item, name="use_item"),
]

fighter_patterns = [
    path("harm/", sheets.adjust_health, {"points": -1}, name="harm"),
    path("heal/", sheets.adjust_health, {"points": 1}, name="heal"),
    path("attack/", fights.submit_attack, name="attack"),
    path("end-turn/", fights.end_turn, name="end_turn"),
    path("give-turn/", fights.give_turn, name="give_turn"),
    path("move-up/", fights.move_fighter_earlier, name="move_up"),
    path("join/", fights.add_character_to_fight, name="join"),
    path("withdraw/", fights.remove_character_from_fight, name="withdraw"),
]

urlpatterns = [
    path("characters/d6/new/", sheets.list_classes, name="classes"),
    path("characters/d6/new/<slug:noun>/", sheets.create_character, name="create"),
    path("characters/d6/<uuid:pk>/", include(sheet_patterns)),
    path("fight/", fights.show_fight, name="fight"),
    path("fight/odds/", fights.preview_attack_odds, name="odds"),
    path("fight/log/<int:number>/", fights.show_log, name="log"),
    path("fight/start/", fights.start_fight, name="start"),
    path("fight/end/", fights.end_fight, name="end"),
    path("fight/enemies/new/", fights.edit_enemy, name="add_enemy"),
    path("fight/enemies/<uuid:pk>/", fights.edit_enemy, name="edit_enemy"),
    path("fight/enemies/<uuid:pk>/reveal/", fights.reveal_enemy, name="reveal"),
    path("fight/<uuid:pk>/", include(fighter_patterns)),
]
