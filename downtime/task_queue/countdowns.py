"""Computes the days on which tasks pay out and upkeep lapses."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from communities.models import Community
from downtime import relationships
from downtime.catalogue import get_task_kind
from downtime.models import Bond, Task, Treaty
from downtime.rules.tasks.kinds import Place
from downtime.task_queue import scheduler
from downtime.task_queue.delegation import get_proxy
from downtime.task_queue.handlers import upkeep
from downtime.task_queue.handlers.base import get_task_handler
from downtime.task_queue.handlers.upkeep import UpkeepTarget


def get_payout_day(game: Game, work_days: int) -> int:
    """Return the day after the last of `work_days` more working days, which may be a year-end day."""
    return game.calendar.add_work_days(game.today, max(1, work_days) - 1) + 1


def get_task_payout_day(game: Game, task: Task) -> int:
    """Return the day on which `task` pays out if it runs from today without a pause."""
    done_days, total_days = get_task_handler(task).get_progress(game, task)
    return get_payout_day(game, total_days - done_days)


def can_upkeep_delay(game: Game, task: Task) -> bool:
    """Return whether upkeep may set aside `task`, or a task that it depends on, before it pays out."""
    required_tasks = get_task_handler(task).list_required_tasks(game, task)
    days = [day for other in required_tasks for day in _iter_preemption_days(game, other)]
    return bool(days) and min(days) < get_task_payout_day(game, task)


def _iter_preemption_days(game: Game, task: Task) -> Iterator[int]:
    """Yield each day on which an upkeep task of the same PC may take the slot of `task`."""
    if get_task_kind(game, task).is_upkeep:
        return
    proxy = get_proxy(game, task)
    queue = [other for other in scheduler.get_queue(game, task.character) if get_proxy(game, other) is proxy]
    can_fill_slots = len(queue) > scheduler.get_slot_count(game, task)
    for other in queue:
        if upkeep_target := upkeep.get_upkeep_target(game, other):
            places = {upkeep_target.upkeep.place, scheduler.get_task_place(game, task)}
            is_elsewhere = places == {Place.HOME, Place.AWAY} and not (
                task.allow_concurrent or other.allow_concurrent
            )
            if (can_fill_slots or is_elsewhere) and (day := _get_next_start_day(game, other, upkeep_target)):
                yield day


def _get_next_start_day(game: Game, task: Task, upkeep_target: UpkeepTarget) -> int | None:
    """Return the first day after today on which the upkeep `task` may claim a slot."""
    calendar = game.calendar
    if task.state == Task.State.QUEUED:
        last_month_start = calendar.add_duration(upkeep_target.due, -1, Unit.MONTH)
        return last_month_start if last_month_start > game.today else max(upkeep_target.due, game.today + 1)
    if task.is_running and task.repeat and isinstance(upkeep_target, Bond) and upkeep_target.every > 1:
        return calendar.add_duration(
            min(get_task_payout_day(game, task), upkeep_target.due), upkeep_target.every - 1, Unit.MONTH
        )
    return None


@dataclass(frozen=True)
class UpkeepStatus:
    """`lapse_day` is when `target` ends if no upkeep follows `task`, which is the one that covers it now."""

    target: UpkeepTarget
    task: Task | None
    lapse_day: int
    is_at_risk: bool
    fallen_side: Community | None = None


def get_upkeep_status(game: Game, upkeep_target: UpkeepTarget) -> UpkeepStatus:
    """Return when a bond or treaty would lapse, its covering task, and whether it is at risk."""
    task, calendar = relationships.get_covering_task(game, upkeep_target), game.calendar
    lapse_day = max(upkeep_target.due, game.today + 1)
    will_lapse = task is None
    if isinstance(upkeep_target, Treaty):
        if task and task.takes_slot:
            lapse_day = max(relationships.get_next_due_day(game, upkeep_target), game.today + 1)
            will_lapse = not task.is_running or get_task_payout_day(game, task) > lapse_day
        if fallen_side := relationships.get_fallen_side(game, upkeep_target):
            days_to_month_start = -calendar.count_work_days_before(game.today + 1) % calendar.month
            month_start = calendar.add_work_days(game.today + 1, days_to_month_start)
            return UpkeepStatus(upkeep_target, task, min(lapse_day, month_start), False, fallen_side)
    elif upkeep_target.adult_day is not None and upkeep_target.adult_day <= lapse_day:
        will_lapse = False
    is_soon = lapse_day <= calendar.add_duration(game.today, 1, Unit.MONTH)
    return UpkeepStatus(
        upkeep_target, task, lapse_day, will_lapse and is_soon and not upkeep_target.is_secret
    )
