"""Warnings about a task that can be queued, but would start late or end too late."""

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count
from communities.models import Community
from downtime.catalogue import get_event_stage, get_task_kind
from downtime.models import Event, Task
from downtime.rules.tasks.kinds import HORDE, Needs
from downtime.task_queue import scheduler
from downtime.task_queue.context import GameTaskContext
from downtime.task_queue.countdowns import get_payout_day
from downtime.task_queue.handlers.base import get_task_handler
from downtime.time import forecast
from downtime.time.forecast import get_forecast


def list_warnings(game: Game, task: Task) -> list[str]:
    """Return the warnings for `task`, which has not been added to the game."""
    return [
        warning for warning in (get_deadline_warning(game, task), _get_delay_warning(game, task)) if warning
    ]


def _get_delay_warning(game: Game, task: Task) -> str | None:
    """Return why `task` would not start at once, or None."""
    if absence_reason := GameTaskContext(game, task).get_absence_reason():
        return f"{absence_reason} This waits until they are back."
    # Upkeep preempts other tasks, so it does not wait for a slot.
    if get_task_kind(game, task).is_upkeep:
        return None
    duplicates = scheduler.list_duplicate_tasks(game, task)
    if duplicates and not any(duplicate.takes_slot for duplicate in duplicates):
        return f"{task.character} has this queued already, and can run only one at a time."
    if (blocker := scheduler.get_slot_blocker(game, task)) is None:
        return None
    if blocker.reason is not Task.BlockedReason.SLOTS_FULL:
        return blocker.message
    return (
        scheduler.STARVED_MESSAGE
        if scheduler.is_starved(game, task)
        else "The slots are full, so this waits its turn."
    )


def get_deadline_warning(game: Game, task: Task) -> str | None:
    """Return a warning if the community, or the event that `task` relieves, would end before `task` does."""
    context = GameTaskContext(game, task)
    # A reward for a PC or a horde does not depend on the community's survival.
    if context.kind.needs is Needs.NOTHING or task.choices.get(HORDE.name):
        return None
    if task.community is None or not (months := context.months):
        return None
    end_day = get_payout_day(game, _compute_min_wait_days(game, task) + months * game.calendar.month)
    name = context.kind.name
    return get_ending_warning(game, task.community, name, end_day) or _format_deadline_warning(
        game, name, end_day, _find_event_deadline(game, task, end_day)
    )


def get_ending_warning(game: Game, community: Community, name: str, end_day: int) -> str | None:
    """Return a warning if `community` would end before the work called `name` does, on `end_day`."""
    return _format_deadline_warning(
        game, name, end_day, forecast.find_ending_before(game, community, end_day)
    )


def _format_deadline_warning(
    game: Game, name: str, end_day: int, deadline: tuple[int, str] | None
) -> str | None:
    if deadline is None:
        return None
    day, description = deadline
    return (
        f"{name} would end too late: in {format_count(end_day - game.today, 'day')} at the soonest. "
        f"As things stand, {description} in {format_count(day - game.today, 'day')}."
    )


def _compute_min_wait_days(game: Game, task: Task) -> int:
    """Return the minimum number of working days before `task` can start, if no task is set aside."""
    if get_task_kind(game, task).is_upkeep:
        return 0
    ahead = [duplicate for duplicate in scheduler.list_duplicate_tasks(game, task) if duplicate.takes_slot]
    if not ahead and scheduler.are_slots_full(game, task):
        ahead = scheduler.list_slot_holders(game, task)
    progress = (get_task_handler(other).get_progress(game, other) for other in ahead)
    return min((max(0, total_days - done_days) for done_days, total_days in progress), default=0)


def _find_event_deadline(game: Game, task: Task, before: int) -> tuple[int, str] | None:
    """Return the day and a description if the event that `task` relieves times out earlier than `before`."""
    event = game.get(Event, task.choices.get("event"))
    if event and (timer := get_event_stage(game, event).timer) and not timer.every:
        day = get_forecast(game).get_strike_day(event)
        return (day, f"{event} is over") if day is not None and day < before else None
    return None
