"""URL routes for conflicts, combatants, PC actions, the bestiary and the what-if page."""

from django.urls import URLPattern, URLResolver, include, path

from conflicts.views import bestiary, character_actions, combatants, conflicts, tools

app_name = "conflicts"

action_patterns = [
    path("", character_actions.show_action_choices, name="choose"),
    path("task/<slug:task>/", character_actions.declare_task, name="declare"),
    path("sit-out/", character_actions.skip_exchange, name="sit_out"),
    path("ability/", character_actions.declare_ability, name="ability"),
    path("ruling/", character_actions.edit_ruling, name="rule"),
    path("roll/", character_actions.roll_action, name="roll"),
    path("odds/", character_actions.preview_odds, name="odds"),
]

conflict_patterns: list[URLPattern | URLResolver] = [
    path("", conflicts.show_conflict, name="detail"),
    path("edit/", conflicts.edit_conflict, name="edit"),
    path("join/", combatants.add_combatant, name="join"),
    path("build/<slug:shape>/", bestiary.create_threat, name="build_for"),
    path("forecast/show/", conflicts.set_forecast_visibility, {"shown": True}, name="show_forecast"),
    path("forecast/hide/", conflicts.set_forecast_visibility, {"shown": False}, name="hide_forecast"),
    path("what-if/", tools.open_conflict_in_what_if, name="what_if_from"),
    path("start/", conflicts.start_conflict, {"openly": True}, name="start"),
    path("start/unseen/", conflicts.start_conflict, {"openly": False}, name="start_unseen"),
    path("resolve/<int:exchange>/", conflicts.resolve_exchange, name="resolve"),
    path("close/", conflicts.close_conflict, name="close"),
    path("close/<int:side>/", conflicts.close_conflict, name="close_for"),
    path("pcs/<uuid:character>/<int:exchange>/", include(action_patterns)),
]

combatant_patterns = [
    path("", combatants.edit_orders, name="orders"),
    path("shares/<int:exchange>/", combatants.edit_damage_shares, name="shares"),
    path("retreat/<int:exchange>/", combatants.order_retreat, name="retreat"),
    path("odd-point/<slug:pool>/", combatants.set_odd_point_pool, name="odd_point"),
    path("reveal/", combatants.reveal_combatant, name="reveal"),
    path("modifiers/new/", combatants.add_combatant_modifier, name="new_combatant_modifier"),
]

bestiary_patterns = [
    path("", bestiary.show_bestiary, name="bestiary"),
    path("new/<slug:shape>/", bestiary.create_threat, name="build"),
    path("preview/<slug:shape>/", bestiary.preview_threat, name="preview"),
    path("<uuid:pk>/", bestiary.edit_threat, name="threat"),
    path("<uuid:pk>/reveal/", bestiary.reveal_threat, name="reveal_threat"),
    path("<uuid:pk>/regroup/", bestiary.regroup_threat, name="regroup"),
    path("<uuid:pk>/split/", bestiary.create_special_unit, name="split_off"),
    path("<uuid:pk>/modifiers/new/", bestiary.add_threat_modifier, name="new_threat_modifier"),
    path("modifiers/<uuid:pk>/", bestiary.edit_threat_modifier, name="threat_modifier"),
    path("leaders/<uuid:character>/", bestiary.set_led_horde, name="leave"),
    path("leaders/<uuid:character>/<uuid:pk>/", bestiary.set_led_horde, name="lead"),
    path("own/<slug:kind>/new/", bestiary.edit_custom_entry, name="new_own"),
    path("own/<slug:kind>/<uuid:pk>/", bestiary.edit_custom_entry, name="own"),
]

urlpatterns = [
    path("conflicts/", conflicts.list_conflicts, name="index"),
    path("conflicts/new/", conflicts.create_conflict, name="new"),
    path("conflicts/compare/", tools.compare_ranks, name="compare"),
    path("conflicts/what-if/", tools.show_what_if, name="what_if"),
    path("conflicts/bestiary/", include(bestiary_patterns)),
    path("conflicts/combatants/<uuid:pk>/", include(combatant_patterns)),
    path("conflicts/modifiers/<uuid:pk>/", combatants.edit_combatant_modifier, name="combatant_modifier"),
    path("conflicts/<uuid:pk>/", include(conflict_patterns)),
]
