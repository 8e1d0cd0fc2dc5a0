"""Previews and confirms an advance that a GM requests."""

from datetime import timedelta

from django.utils import timezone

from campaigns.models import LedgerEntry
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.services import roll_overrides
from downtime.time import simulation
from downtime.time.scheduled_advance import (
    get_schedule,
    get_target_day,
    pause_after_halt,
    save_next_run,
)

# A manual advance this close to a scheduled run replaces that run.
SCHEDULED_RUN_WINDOW = timedelta(hours=1)


class StalePreviewError(RuleViolationError):
    """The result of an advance differs from its preview."""


def preview_advance(game: Game, until: int) -> simulation.AdvanceResult:
    """Run an advance to the day `until` on a separate `Game`, which is never committed."""
    return simulation.advance_time(Game(game.campaign, game.member, is_gm=True), until)


def set_dice(
    game: Game, until: int, faces_by_key: dict[str, int | None], reroll: str | None
) -> tuple[str, list[str]]:
    """Override a preview's dice with `faces_by_key`, and reroll the die with the key `reroll`.

    Return a summary of the changes and the error messages. An invalid die does not prevent the other changes.
    """
    rolls = {roll.key: roll for roll in preview_advance(game, until).rolls}
    summaries, errors = [], []
    for key, face in (faces_by_key | ({reroll: None} if reroll else {})).items():
        if (roll := rolls.get(key)) is None:
            errors.append("A die that you changed is no longer rolled. This is the new preview.")
        elif key == reroll:
            summaries.append(
                f"Rerolled {roll.label}: {roll_overrides.reroll_die(game, roll)} for {roll.face}"
            )
        elif face is None:
            errors.append(f"{roll.label}: type the number that the die shows.")
        else:
            try:
                roll_overrides.set_roll_override(game, roll, face)
                summaries.append(f"Typed in {face} for {roll.label}")
            except RuleViolationError as error:
                errors.append(f"{roll.label}: {error}")
    return ". ".join(summaries), list(dict.fromkeys(errors))


def require_current_day(game: Game, since: int) -> None:
    """Raise RuleViolationError unless today is still the day `since`."""
    if game.today != since:
        raise RuleViolationError(
            f"The clock has moved already: it is {game.date}. Nothing more was advanced."
        )


def confirm_advance(
    game: Game, since: int, until: int, digest: str
) -> tuple[simulation.AdvanceResult, LedgerEntry | None]:
    """Advance from `since` to `until` and commit.

    Raise StalePreviewError if the result does not match `digest`.
    """
    require_current_day(game, since)
    schedule = get_schedule(game)
    replaces_scheduled_run = (
        schedule
        and schedule.next_run <= timezone.now() + SCHEDULED_RUN_WINDOW
        and until >= get_target_day(game, schedule)
    )
    advance_result = simulation.advance_time(game, until)
    if advance_result.digest != digest:
        game.reset()
        raise StalePreviewError("Something has changed since that preview. This is the new one.")
    if schedule and replaces_scheduled_run:
        save_next_run(schedule, max(schedule.next_run, timezone.now()))
    if advance_result.halt:
        pause_after_halt(game)
    return advance_result, ledger.commit_changes(game, advance_result.summary)
