"""URL routes for morale groups, named people and pending departures."""

from django.urls import include, path

from morale.views import groups, people, rolls

group_patterns = [
    path("", groups.show_group, name="group"),
    path("edit/", groups.edit_group, name="edit_group"),
    path("numbers/", groups.edit_headcounts, name="numbers"),
    path("methods/", groups.edit_check_skills, name="methods"),
    path("leaders/", groups.edit_leaders, name="leaders"),
    path("bring-in/", groups.add_ungrouped_pcs, name="bring_in"),
    path("balance/", groups.assign_balanced_roles, name="balance"),
    path("people/new/", people.add_person, name="add_member"),
    path("modifiers/new/", groups.edit_circumstance, name="add_circumstance"),
    path("modifiers/<uuid:modifier>/", groups.edit_circumstance, name="circumstance"),
    path("checks/<slug:need>/", rolls.roll_check, name="check"),
    path("remnant/", rolls.roll_remnant_check, name="rally"),
]
person_patterns = [
    path("", people.show_person, name="person"),
    path("edit/", people.edit_person, name="edit_person"),
    path("talents/", people.edit_talents, name="talents"),
    path("meet/", rolls.roll_first_impression, name="meet"),
    path("recruit/", rolls.recruit_npc, name="recruit"),
    path("reopen/", people.reopen_offers, name="reopen"),
    path("take/", people.take_apprentice, name="take"),
    path("release/", people.release_apprentice, name="release"),
    path("train/", people.start_training, name="train"),
    path("train/stop/", people.stop_training, name="stop_training"),
    path("award/", people.award_cdp, name="award"),
    path("pass-on/", people.transfer_cdp, name="pass_on"),
    path("attributes/<slug:attribute>/", people.raise_attribute, name="raise_attribute"),
    path("skills/", people.raise_skill, name="raise_skill"),
]
departure_patterns = [
    path("", groups.review_departure, name="departure"),
    path("accept/", groups.accept_departure, name="accept"),
    path("stop/", groups.stop_departure, name="stop"),
]

app_name = "morale"
urlpatterns = [
    path("morale/", groups.list_groups, name="index"),
    path("morale/groups/new/", groups.edit_group, name="add_group"),
    path("morale/groups/<uuid:pk>/", include(group_patterns)),
    path("morale/people/new/", people.add_person, name="add_person"),
    path("morale/people/<uuid:pk>/", include(person_patterns)),
    path("morale/departures/<uuid:pk>/", include(departure_patterns)),
]
