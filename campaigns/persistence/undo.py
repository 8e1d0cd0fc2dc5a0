"""Undo and redo. Each reverts one ledger entry, and keeps the later entries that do not depend on it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from campaigns.models import HistoryRow, LedgerEntry, Role
from campaigns.persistence import changes, concealment, ledger
from campaigns.persistence.game import Game
from campaigns.persistence.revert.plan import RevertPlan, build_plan
from campaigns.registry import AFTER_REDO, AFTER_UNDO, reconcile_state
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count

State = LedgerEntry.State
PLAYER_UNDO_PERIOD = timedelta(days=7)
NEWEST_FIRST = ("-toggled_in", "-toggle_index")


@dataclass(frozen=True)
class Revert:
    """A planned undo or redo of `entry`. Its entries are in their new state, which `commit_revert` stores."""

    entry: LedgerEntry
    plan: RevertPlan
    # The entries that the request did not ask for, but that have to be toggled with it.
    dependents: list[LedgerEntry]

    @property
    def needs_confirmation(self) -> bool:
        """Whether it toggles other entries. A redo ignores those undone together with its own."""
        return bool(self.dependents if self.entry.is_done else self.other_entries)

    @property
    def kept_count(self) -> int:
        """The number of later entries that remain done after the revert."""
        later_entries = (
            other for other in self.plan.timeline.entries.values() if other.number > self.entry.number
        )
        return sum(other.is_done and other not in self.plan.toggled_entries for other in later_entries)

    @property
    def other_entries(self) -> list[LedgerEntry]:
        """Every entry that the plan undoes or redoes, except `entry`."""
        return [entry for entry in self.plan.toggled_entries if entry is not self.entry]

    @property
    def digest(self) -> str:
        """A hash of the numbers of the entries that would be toggled."""
        numbers = sorted(entry.number for entry in self.plan.toggled_entries)
        return sha256(repr(numbers).encode()).hexdigest()[:20]

    @property
    def summary(self) -> str:
        """The text for the ledger and the flash message, such as "Undid “X” and 2 other changes"."""
        text = f"{'Redid' if self.entry.is_done else 'Undid'} “{self.entry}”"
        opposite_count = sum(entry.state != self.entry.state for entry in self.other_entries)
        if same_count := len(self.other_entries) - opposite_count:
            text += f" and {format_count(same_count, 'other change')}"
        if opposite_count:
            text += (
                f", and {'undid' if self.entry.is_done else 'redid'} {format_count(opposite_count, 'change')}"
            )
        return text


type RevertPlanner = Callable[[Game, int], Revert]


def get_entries(game: Game) -> QuerySet[LedgerEntry]:
    """Return the entries that the viewer may undo or redo, most recently done or undone first."""
    entries = game.campaign.ledger.exclude(state=State.REMARK).defer("changes", "undo_changes")
    if not game.is_gm:
        oldest_time = timezone.now() - PLAYER_UNDO_PERIOD
        entries = entries.filter(author=game.member, has_rolls=False, made_at__gte=oldest_time)
        own_numbers = game.campaign.ledger.filter(author=game.member).values("number")
        entries = entries.filter(state=State.DONE) | entries.filter(toggled_in__in=own_numbers)
    return entries.order_by(*NEWEST_FIRST)


def get_undoable_entries(game: Game) -> QuerySet[LedgerEntry]:
    """Return the entries that the viewer may undo, newest first."""
    return get_entries(game).filter(state=State.DONE)


def find_recent_redo(game: Game) -> LedgerEntry | None:
    """Return the last entry that a GM undid on the current game day, or None."""
    undo_entries = game.campaign.ledger.filter(number=OuterRef("toggled_in"), day=game.today)
    undone_by_gm = Exists(undo_entries.exclude(author__role=Role.PLAYER))
    return get_entries(game).filter(undone_by_gm, state=State.UNDONE).first()


def plan_undo(game: Game, number: int) -> Revert:
    """Plan the undo of the ledger entry `number` and its dependents, without storing anything."""
    return _plan_revert(game, _find_entry(game, number, State.DONE), [number])


def plan_rewind(game: Game, number: int) -> Revert:
    """Plan the undo of the ledger entry `number` and of every entry since."""
    entry = _find_entry(game, number, State.DONE)
    candidates = get_undoable_entries(game).filter(toggled_in__gte=entry.toggled_in)
    numbers = [other.number for other in candidates if other.toggle_order >= entry.toggle_order]
    return _plan_revert(game, entry, numbers)


def plan_redo(game: Game, number: int) -> Revert:
    """Plan the redo of the entry `number`, and of the dependents that were undone with it."""
    entry = _find_entry(game, number, State.UNDONE)
    batch = get_entries(game).filter(state=State.UNDONE, toggled_in=entry.toggled_in)
    numbers = list(batch.values_list("number", flat=True))
    return _plan_revert(game, entry, numbers if numbers[0] == number else [number])


def _find_entry(game: Game, number: int, expected_state: State) -> LedgerEntry:
    """Return the entry `number`. Raise unless the viewer may revert it from `expected_state`."""
    entry = get_entries(game).filter(number=number).first()
    if entry is None:
        raise _build_access_error(game, number)
    if entry.state != expected_state:
        raise RuleViolationError(f"That has been {'redone' if entry.is_done else 'undone'} already.")
    return entry


def _build_access_error(game: Game, number: int) -> Exception:
    """Return the exception that says why the viewer may neither undo nor redo that entry."""
    if game.is_gm:
        return RuleViolationError(f"The ledger has no change numbered {number} to undo or redo.")
    own_entries = game.campaign.ledger.filter(author=game.member).exclude(state=State.REMARK)
    if (entry := own_entries.filter(number=number).first()) is None:
        return PermissionDenied("Only a GM can undo or redo someone else’s change.")
    if entry.state == State.UNDONE:
        return RuleViolationError("That has been undone already, and only the GM can redo it.")
    if entry.has_rolls:
        return RuleViolationError("Dice were rolled for that, so only the GM can undo it.")
    return RuleViolationError(
        f"That is more than {PLAYER_UNDO_PERIOD.days} days old, so only the GM can undo it."
    )


def _plan_revert(game: Game, entry: LedgerEntry, numbers: list[int]) -> Revert:
    """Plan the toggling of the entries `numbers`. Raise if a player's would toggle several."""
    # A player is not shown another entry's summary, which may name a secret.
    verb = "undo" if entry.is_done else "redo"
    player_error = RuleViolationError(
        f"Something that happened since depends on that, so only the GM can {verb} it."
    )
    try:
        plan = build_plan(game, numbers)
    except RuleViolationError as error:
        raise error if game.is_gm else player_error from None
    if not game.is_gm and len(plan.toggled_entries) > 1:
        raise player_error
    dependents = [other for other in plan.toggled_entries if other.number not in numbers]
    return Revert(plan.timeline.entries[entry.number], plan, dependents)


def commit_revert(game: Game, revert: Revert) -> Revert:
    """Store a revert that was planned on this locked `game`: all of it, or nothing."""
    if not game.locked:
        raise RuntimeError("Only a game from ledger.lock_game can be committed.")
    entries = revert.plan.toggled_entries
    try:
        with transaction.atomic():
            _store_rows(game, revert)
    except IntegrityError as error:
        game.campaign.refresh_from_db()
        verb, cause = "redone" if revert.entry.is_done else "undone", str(error).splitlines()[0].rstrip(".")
        raise RuleViolationError(f"“{revert.entry}” cannot be {verb}: the database says {cause}.") from None
    finally:
        game.reset()
    for entry in revert.plan.modified_entries.values():
        entry.save(update_fields=["state", "changes", "undo_changes", "toggled_in", "toggle_index"])
    ledger.create_entry(game, revert.summary, state=State.REMARK)
    _update_undo_notices(game, entries)
    for entry in entries:
        for hook in (AFTER_REDO if entry.is_done else AFTER_UNDO).list_enabled(game):
            hook(game, entry)
    return revert


def _store_rows(game: Game, revert: Revert) -> None:
    """Write the merged rows of `revert`, then run the reconcilers and write their changes too."""
    merged_game, previous_day = revert.plan.game, game.today
    concealment.update_concealment(merged_game, merged_changes := merged_game.compute_changes())
    changes.write_changes(game.campaign, merged_game.compute_changes())
    game.reset()
    reconcile_state(game)
    if game.today < previous_day:
        _move_history_to_today(game)
    if _has_secrecy_changed(revert):
        concealment.conceal_restored_history(game, merged_changes)
    side_effects = game.compute_changes()
    changes.write_changes(game.campaign, side_effects)
    # Redo starts from the last entry to be undone, so that one takes the reconcilers' changes back.
    if not (last_entry := revert.plan.toggled_entries[-1]).is_done:
        last_entry.undo_changes = changes.squash_changes([*last_entry.undo_changes, *side_effects])


def _move_history_to_today(game: Game) -> None:
    """Give today's date to the history that outlives an undone advance, and would lie in the future."""
    for model in changes.list_row_models(HistoryRow):
        future_rows = model._default_manager.filter(campaign=game.campaign, day__gt=game.today)
        for row in game.load_history_rows(model, list(future_rows.values_list("pk", flat=True))):
            row.day = game.today


def _has_secrecy_changed(revert: Revert) -> bool:
    """Return whether another entry has made a row secret since the reverted entries were last toggled."""
    previous_orders = revert.plan.visited_orders
    return any(
        concealment.is_made_secret(change)
        for entry in revert.plan.timeline.entries.values()
        if entry.number not in previous_orders and entry.toggle_order > min(previous_orders.values())
        for change in entry.latest_changes
    )


def _update_undo_notices(game: Game, entries: list[LedgerEntry]) -> None:
    """Tell each author whose entry someone else has undone, and withdraw that notice when it is redone."""
    for author in game.campaign.memberships.filter(
        pk__in={entry.author_id for entry in entries if entry.author_id}
    ):
        own_entries = [entry for entry in entries if entry.author_id == author.pk]
        numbers = set(author.undo_notices) - {entry.number for entry in own_entries}
        if author != game.member:
            numbers |= {entry.number for entry in own_entries if not entry.is_done}
        author.undo_notices = sorted(numbers)
        author.save(update_fields=["undo_notices"])


def dismiss_notices(game: Game) -> None:
    """Clear the viewer's notices of their entries that someone else has undone."""
    if game.member:
        game.member.undo_notices = []
        game.member.save(update_fields=["undo_notices"])


def undo_entry(game: Game, number: int) -> Revert:
    """Undo the ledger entry `number` and its dependents, and commit that."""
    return commit_revert(game, plan_undo(game, number))


def rewind_to_entry(game: Game, number: int) -> Revert:
    """Undo the entry `number` and every later entry."""
    return commit_revert(game, plan_rewind(game, number))


def redo_entry(game: Game, number: int) -> Revert:
    """Redo the ledger entry `number` and the dependents undone with it, and commit that."""
    return commit_revert(game, plan_redo(game, number))
