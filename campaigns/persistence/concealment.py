"""Hides history that names a row when the row is made secret, and shows it again when it is made public."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from re import Pattern
from uuid import UUID

from django.db.models import BooleanField, Q, TextField
from django.db.models.functions import Cast

from campaigns.models import GameRow, HistoryRow, LedgerEntry, Role, Row
from campaigns.persistence import changes
from campaigns.persistence.changes import Change, Values, get_tracked_fields
from campaigns.persistence.game import Game
from campaigns.rules.name_patterns import compile_name_pattern

# Fields of history that players never read as prose.
UNSEARCHED_FIELDS = {"icon", "topic", "tone", "kind", "concealed_by"}


@dataclass(frozen=True)
class Secret:
    key: str
    # Matches the row's current and former names, except those that a public row also has.
    name_pattern: Pattern[str] | None
    first_entry_number: int

    def is_mentioned(self, values: Values, text: str) -> bool:
        """Return whether a history row with `values` has this secret row's key or name in `text`."""
        if self.key in text:
            return True
        # A history row that has subjects and predates the secret row refers to another row of that name.
        is_older = values["subjects"] and values["entry"] < self.first_entry_number
        return bool(self.name_pattern and not is_older and self.name_pattern.search(text))


def is_made_secret(change: Change) -> bool:
    """Return whether `change` is an update that sets the row's `secret` flag."""
    return bool(change["before"] and change["after"] and change["after"].get("secret"))


def update_concealment(game: Game, pending_changes: list[Change]) -> bool:
    """Update the history of each row whose secrecy the uncommitted changes flip. Return whether any flips."""
    stored_game = Game(game.campaign, is_gm=True, locked=game.locked)
    if not any(_has_secrecy_changed(stored_game, row) for row in _iter_edited_rows(game, pending_changes)):
        return False
    flipped_rows = list(iter_flipped_rows(game))
    secrets = _build_secrets(game, [row for row in flipped_rows if row.is_secret])
    public_keys = {str(row.pk) for row in flipped_rows if not row.is_secret}
    for model in changes.list_row_models(HistoryRow):
        _update_history(game, model, Q(), secrets, public_keys)
    _withdraw_authorship(game, secrets)
    return True


def iter_flipped_rows(game: Game) -> Iterator[GameRow]:
    """Yield the rows whose secrecy differs from the stored row's."""
    stored_game = Game(game.campaign, is_gm=True, locked=game.locked)
    return (row for row in _iter_concealable_rows(game) if _has_secrecy_changed(stored_game, row))


def conceal_restored_history(game: Game, applied_changes: list[Change]) -> None:
    """Conceal the history that these changes have restored, where it names a row that is secret by now."""
    secrets = _build_secrets(game, [row for row in _iter_concealable_rows(game) if row.is_secret])
    for model, group in changes.group_by_model(applied_changes).items():
        if issubclass(model, HistoryRow):
            numbers = {
                change["after"]["entry"] for change in group if change["after"] and not change["before"]
            }
            _update_history(game, model, Q(entry__in=numbers), secrets, set())


def _can_be_secret(model: type[Row]) -> bool:
    return issubclass(model, GameRow) and model.is_secret is not Row.is_secret


def _iter_concealable_rows(game: Game) -> Iterator[GameRow]:
    return (
        row for model in changes.list_row_models(GameRow) if _can_be_secret(model) for row in game.all(model)
    )


def _iter_edited_rows(game: Game, pending_changes: list[Change]) -> Iterator[GameRow]:
    """Yield the rows with an edit to a flag or a foreign key, since secrecy depends on nothing else."""
    for model, group in changes.group_by_model(pending_changes).items():
        if not (issubclass(model, GameRow) and _can_be_secret(model)):
            continue
        fields = get_tracked_fields(model)
        for change in group:
            edited_fields = [fields[name] for name in change["after"] or ()] if change["before"] else []
            if any(field.is_relation or isinstance(field, BooleanField) for field in edited_fields):
                yield from filter(None, [game.get(model, change["id"])])


def _has_secrecy_changed(stored_game: Game, row: GameRow) -> bool:
    """Return whether `row.is_secret` differs from that of its version in `stored_game`."""
    stored_row = stored_game.get(type(row), row.pk)
    return stored_row is not None and stored_row.is_secret != row.is_secret


def _build_secrets(game: Game, rows: Iterable[GameRow]) -> list[Secret]:
    """Return a `Secret` for each of `rows`, with its former names read from the ledger."""
    if not (keys := {str(row.pk): row for row in rows}):
        return []
    all_rows = (row for model in changes.list_row_models(GameRow) for row in game.all(model))
    public_names = {getattr(row, "name", "") for row in all_rows if not row.is_secret}
    names = {key: {getattr(row, "name", "")} for key, row in keys.items()}
    first_numbers: dict[str, int] = {}
    entries = game.campaign.ledger.annotate(text=Cast("changes", TextField())).filter(text__contains='"name"')
    for number, stored_changes in entries.order_by("number").values_list("number", "changes"):
        for change in stored_changes:
            if change["id"] in keys:
                first_numbers.setdefault(change["id"], number if change["before"] is None else 0)
                names[change["id"]] |= {(change[side] or {}).get("name", "") for side in ("before", "after")}
    return [
        Secret(key, compile_name_pattern(names[key] - public_names), first_numbers.get(key, 0))
        for key in keys
    ]


def _update_history(
    game: Game, model: type[HistoryRow], condition: Q, secrets: list[Secret], public_keys: set[str]
) -> None:
    """Add the mentioned `secrets` to, and drop `public_keys` from, each row's `concealed_by`."""
    names = [
        name
        for name in get_tracked_fields(model)
        if name not in UNSEARCHED_FIELDS and not name.startswith("gm_")
    ]
    stored_rows = model._default_manager.filter(condition, campaign=game.campaign)
    if not secrets:
        stored_rows = stored_rows.exclude(concealed_by="")
    versions = {values["id"]: values for values in stored_rows.values("id", *get_tracked_fields(model))}
    versions |= {row.pk: row.__dict__ for row in game.get_identity_map(model).rows.values()}
    updates: dict[UUID, str] = {}
    for key, values in versions.items():
        text = "\n".join(_format_value(values[name]) for name in names)
        mentioned_keys = {
            secret.key for secret in secrets if not values["secret"] and secret.is_mentioned(values, text)
        }
        old_keys = set(values["concealed_by"].split())
        if (new_keys := old_keys - public_keys | mentioned_keys) != old_keys:
            updates[key] = " ".join(sorted(new_keys))
    for row in game.load_history_rows(model, list(updates)):
        row.concealed_by = updates[row.pk]


def _format_value(value: object) -> str:
    """Return a field's `value` as searchable text, with a list or a dict as JSON."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)


def _withdraw_authorship(game: Game, secrets: list[Secret]) -> None:
    """Clear the author of each player's ledger entry whose summary names one of `secrets`.

    Players can read the summaries of their own entries.
    """
    patterns = [secret.name_pattern for secret in secrets if secret.name_pattern]
    if not patterns:
        return
    entries = game.campaign.ledger.filter(author__role=Role.PLAYER).only("summary", "author")
    naming_entries = [
        entry for entry in entries if any(pattern.search(entry.summary) for pattern in patterns)
    ]
    for entry in naming_entries:
        entry.author = None
    LedgerEntry.objects.bulk_update(naming_entries, ["author"], changes.BATCH_SIZE)
