"""URL routes of the workshop: plans, projects, repairs, automatons and stock."""

from django.urls import URLPattern, URLResolver, include, path

from crafting.views import planner, plans, projects, stock

app_name = "crafting"

project_patterns = [
    path("", projects.show_project, name="project"),
    path("roll/", projects.roll_subtask, name="roll"),
    path("terms/", projects.edit_project_settings, name="terms"),
    path("site/", projects.edit_site, name="site"),
    path("site/safe/", projects.move_to_safe_site, name="safe_site"),
    path("pause/", projects.set_paused, {"paused": True}, name="pause"),
    path("resume/", projects.set_paused, {"paused": False}, name="resume"),
    path("cancel/", projects.cancel_project, name="cancel"),
]

workshop_patterns: list[URLPattern | URLResolver] = [
    path("", projects.show_workshop, name="workshop"),
    path("plans/", plans.show_library, name="library"),
    path("new-plan/", plans.create_plan, name="new_plan"),
    path("plans/<slug:key>/", planner.plan_project, name="planner"),
    path("plans/<slug:key>/by/<uuid:crafter_pk>/", planner.plan_project, name="planner"),
    path("plans/<slug:key>/edit/", plans.edit_plan, name="edit_plan"),
    path("plans/<slug:key>/learn/", plans.learn_plan, name="learn"),
    path("plans/<slug:key>/develop/", plans.develop_seed, name="develop"),
    path("projects/<uuid:pk>/", include(project_patterns)),
    path("repairs/item/", projects.edit_item_condition, name="condition"),
    path("repairs/<uuid:pk>/", planner.plan_repair, name="repair"),
    path("repairs/<uuid:pk>/by/<uuid:crafter_pk>/", planner.plan_repair, name="repair"),
    path("repairs/<uuid:pk>/restart/", projects.restart_disabled_target, name="restart"),
    path("automatons/<uuid:pk>/", projects.edit_automaton, name="automaton"),
    path("automatons/<uuid:pk>/harm/", projects.adjust_automaton_health, {"points": -1}, name="harm"),
    path("automatons/<uuid:pk>/mend/", projects.adjust_automaton_health, {"points": 1}, name="mend"),
    path("stock/", stock.show_stock, name="stock"),
    path("stock/salvage/", stock.salvage_source, name="salvage"),
    path("stock/<uuid:pk>/give/", stock.transfer_stock, name="transfer"),
    path("stock/<uuid:pk>/add/", stock.adjust_stock, name="adjust"),
]

urlpatterns = [path("workshop/", include(workshop_patterns))]
