"""URL routes of tasks, events, advances of time, the chronicle and their settings."""

from django.urls import include, path

from downtime.forms.custom import CustomEventForm, CustomTaskForm
from downtime.task_queue import queue_commands
from downtime.views import chronicle, custom, events, relationships, tasks, time

app_name = "downtime"

task_patterns = [
    path("cancel/", tasks.change_task, {"change": queue_commands.cancel_task}, name="cancel"),
    path("repeat/", tasks.change_task, {"change": queue_commands.set_repeat, "repeat": True}, name="repeat"),
    path("once/", tasks.change_task, {"change": queue_commands.set_repeat, "repeat": False}, name="once"),
    path("up/", tasks.change_task, {"change": queue_commands.move_to_front}, name="move_up"),
    path("aside/", tasks.change_task, {"change": queue_commands.set_task_aside}, name="set_aside"),
    path(
        "delegate/",
        tasks.change_task,
        {"change": queue_commands.delegate_task, "to_apprentice": True},
        name="delegate",
    ),
    path(
        "take-back/",
        tasks.change_task,
        {"change": queue_commands.delegate_task, "to_apprentice": False},
        name="take_back",
    ),
    path("approve/", tasks.change_task_as_gm, {"change": queue_commands.approve_task}, name="approve"),
    path(
        "leave/", tasks.change_task_as_gm, {"change": queue_commands.allow_concurrent_run}, name="give_leave"
    ),
    path(
        "no-leave/",
        tasks.change_task_as_gm,
        {"change": queue_commands.refuse_concurrent_run},
        name="refuse_leave",
    ),
    path("interrupt/", tasks.change_task_as_gm, {"change": queue_commands.interrupt_task}, name="interrupt"),
]

event_patterns = [
    path("", events.edit_event, name="event"),
    path("accept/", events.accept_event, name="accept"),
    path("reroll/", events.reroll_event, name="reroll"),
    path("fight/", events.plan_event_conflict, name="fight"),
    path("swap/", events.swap_event_kind, name="swap"),
    path("dismiss/", events.dismiss_event, name="dismiss"),
    path("resolve/", events.resolve_event, name="resolve"),
    path("resolve/with/", events.resolve_event_with_party, name="resolve_with"),
]

urlpatterns = [
    path("tasks/", tasks.list_tasks, name="tasks"),
    path("tasks/for/<uuid:pk>/", tasks.show_task_picker, name="picker"),
    path("tasks/for/<uuid:pk>/<slug:key>/", tasks.enqueue_task, name="queue"),
    path("tasks/for/<uuid:pk>/<slug:key>/terms/", tasks.preview_task, name="terms"),
    path("tasks/<uuid:pk>/", include(task_patterns)),
    path("tasks/treaties/new/", relationships.create_treaty, name="new_treaty"),
    path("tasks/treaties/<uuid:pk>/", relationships.edit_treaty, name="treaty"),
    path("tasks/satellites/<uuid:pk>/", relationships.found_satellite, name="found_satellite"),
    path("played/", tasks.mark_session_played, name="played"),
    path("scenes/<uuid:pk>/done/", tasks.end_scene, name="end_scene"),
    path("scenes/<uuid:pk>/treaty/", relationships.create_treaty, name="parley"),
    path("bonds/<uuid:pk>/", relationships.edit_bond, name="bond"),
    path("bonds/<uuid:pk>/lose/", relationships.lose_bond, name="lose_bond"),
    path("events/", events.list_events, name="events"),
    path("events/new/", events.create_event, name="new_event"),
    path("events/dismiss/", events.dismiss_drafts, name="dismiss_drafts"),
    path("events/<uuid:pk>/", include(event_patterns)),
    path("events/festivals/<uuid:pk>/", events.edit_festival, name="festival"),
    path("settings/event-table/", custom.edit_event_table, name="event_table"),
    path("settings/own/", custom.list_custom_kinds, name="custom"),
    path(
        "settings/own/tasks/new/", custom.edit_custom_kind, {"form": CustomTaskForm}, name="new_custom_task"
    ),
    path(
        "settings/own/tasks/<uuid:pk>/", custom.edit_custom_kind, {"form": CustomTaskForm}, name="custom_task"
    ),
    path(
        "settings/own/events/new/",
        custom.edit_custom_kind,
        {"form": CustomEventForm},
        name="new_custom_event",
    ),
    path(
        "settings/own/events/<uuid:pk>/",
        custom.edit_custom_kind,
        {"form": CustomEventForm},
        name="custom_event",
    ),
    path("settings/schedule/", time.edit_schedule, name="schedule"),
    path("settings/schedule/pause/", time.set_schedule_paused, {"paused": True}, name="pause"),
    path("settings/schedule/resume/", time.set_schedule_paused, {"paused": False}, name="resume"),
    path("advance/", time.preview_advance, name="advance"),
    path("advance/confirm/", time.confirm_advance, name="confirm"),
    path("advance/roll/", time.set_dice, name="set_dice"),
    path("advance/drop/", time.drop_halt, name="drop_halt"),
    path("chronicle/", chronicle.show_chronicle, name="chronicle"),
    path("chronicle/new/", chronicle.edit_chronicle_entry, name="new_entry"),
    path("chronicle/<uuid:pk>/", chronicle.edit_chronicle_entry, name="entry"),
    path("chronicle/read/<int:revision>/", chronicle.mark_news_read, name="caught_up"),
    path("outlook/", chronicle.show_outlook, name="outlook"),
]
