"""Starts, pauses and runs a campaign's recurring advance."""

from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.models import LedgerEntry
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from downtime.models import Halt, Schedule
from downtime.rules import recurrence
from downtime.time import simulation

# If the system clock goes back by less than this, a run that was just made is not repeated.
CLOCK_SKEW_TOLERANCE = timedelta(days=1)


def get_schedule(game: Game) -> Schedule | None:
    return Schedule.objects.filter(campaign=game.campaign).first()


def get_target_day(game: Game, schedule: Schedule) -> int:
    """Return the day that one run of `schedule` would advance to."""
    return game.calendar.add_duration(game.today, schedule.amount, Unit(schedule.unit))


def start_schedule(schedule: Schedule) -> None:
    """Anchor `schedule` at its first run after now, and save it unpaused."""
    now, weekday = timezone.now(), None if schedule.every == 1 else schedule.weekday
    schedule.first = recurrence.compute_first_run_date(now, weekday, schedule.at, ZoneInfo(schedule.zone))
    resume_schedule(schedule)


def resume_schedule(schedule: Schedule) -> None:
    schedule.paused = ""
    save_next_run(schedule, timezone.now())


def save_next_run(schedule: Schedule, after: datetime) -> None:
    """Set `schedule.next_run` to its first run after `after`, and save it."""
    schedule.next_run = _compute_next_run(schedule, after)
    schedule.save()


def _compute_next_run(schedule: Schedule, now: datetime) -> datetime:
    return recurrence.compute_next_run(
        now, schedule.first, schedule.every, schedule.at, ZoneInfo(schedule.zone)
    )


def format_next_run(schedule: Schedule) -> str:
    local_time = schedule.next_run.astimezone(ZoneInfo(schedule.zone))
    return f"{local_time.day} {local_time:%B at %H:%M}, {schedule.zone}"


def correct_skewed_schedules() -> None:
    """Recompute each `next_run` that was stored while the system clock was ahead."""
    now = timezone.now()
    candidates = Schedule.objects.filter(paused="", next_run__gt=now + CLOCK_SKEW_TOLERANCE)
    for schedule in list(candidates):
        if schedule.next_run > _compute_next_run(schedule, now + CLOCK_SKEW_TOLERANCE):
            with ledger.lock_game(schedule.campaign_id) as game:
                unchanged = candidates.filter(pk=schedule.pk, next_run=schedule.next_run)
                if unchanged.update(next_run=_compute_next_run(schedule, now)):
                    ledger.increment_revision(game.campaign)


def pause_schedule(game: Game, reason: str) -> None:
    Schedule.objects.filter(campaign=game.campaign, paused="").update(paused=reason)


def pause_after_halt(game: Game) -> None:
    """Pause the schedule because an advance stopped early. The desk shows the cause separately."""
    pause_schedule(game, f"The clock stopped early on {game.date}.")


def pause_after_undo(game: Game, entry: LedgerEntry) -> None:
    """Pause the schedule if the undone ledger `entry` was a scheduled advance."""
    if entry.scheduled:
        pause_schedule(game, "You undid a scheduled advance.")


def get_due_schedules() -> QuerySet[Schedule]:
    return Schedule.objects.filter(next_run__lte=timezone.now(), paused="", campaign__deleted_at=None)


def run_due_advance(campaign_id: UUID, due_at: datetime) -> None:
    """Run the campaign's advance that is due at `due_at`.

    It is idempotent: `next_run` changes in the same transaction, so a duplicate message matches no schedule.
    """
    due_schedules = get_due_schedules().filter(campaign_id=campaign_id, next_run=due_at)
    if not due_schedules.exists():
        return
    with ledger.lock_game(campaign_id) as game:
        if (schedule := due_schedules.first()) is None:
            return
        save_next_run(schedule, timezone.now())
        until = get_target_day(game, schedule)
        try:
            advance_result = simulation.advance_time(game, until)
            summary, halt = advance_result.summary, advance_result.halt
        except RuleViolationError as error:
            summary, halt = "Stopped the clock", str(error)
            (game.first(Halt) or game.add(Halt(reason=halt, target=until))).target = until
        if halt:
            pause_after_halt(game)
        if ledger.commit_changes(game, summary, scheduled=True) is None:
            ledger.increment_revision(game.campaign)
