"""Checks the references and unique values of the rows that a merge has written."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import CASCADE, ForeignKey

from campaigns.models import GameRow, Row
from campaigns.persistence.changes import Values, get_tracked_fields
from campaigns.persistence.game import Game
from campaigns.persistence.identity_map import list_foreign_keys_to
from campaigns.persistence.references import SoftReference, get_soft_references, iter_soft_referrers
from campaigns.persistence.revert.blockers import BlockerFinder, is_deletion, is_write_to
from campaigns.persistence.revert.policies import get_merge_policy
from campaigns.persistence.revert.values import UnmergeableError
from campaigns.persistence.revert.writer import RowWriter


def check_integrity(writer: RowWriter, blocker_finder: BlockerFinder) -> None:
    """Raise `BlockedError` if another entry causes an integrity violation, and repair any other violation."""
    # A repair appends to the journal, so this loop checks the repairs too.
    for row, before, after in writer.journal:
        if not isinstance(row, GameRow):
            continue
        if not writer.game.contains(row):
            _check_referrers(writer, blocker_finder, row)
        elif after is not None:
            written_names = {name for name in after if before is None or before[name] != after[name]}
            _check_references(writer, blocker_finder, row, written_names)
            _check_unique_values(writer, blocker_finder, row, written_names)
            _check_constraints(row)


def _check_constraints(row: GameRow) -> None:
    """Raise `UnmergeableError` if `row` violates a database constraint of its model."""
    try:
        if row._meta.constraints:
            row.validate_constraints()
    except ValidationError as error:
        raise UnmergeableError(error.messages[0].rstrip(".")) from None


def find_missing_references(game: Game, row: Row) -> Iterator[SoftReference]:
    """Yield each foreign key and soft reference of `row` whose target does not exist."""
    for name, field in get_tracked_fields(type(row)).items():
        if isinstance(field, ForeignKey) and (key := getattr(row, name)):
            model: Any = field.related_model
            if game.get(model, key) is None:
                yield SoftReference(name, model, {"id": key})
    for reference in get_soft_references(row):
        if game.first(reference.model, **reference.filters) is None:
            yield reference


def _check_referrers(writer: RowWriter, blocker_finder: BlockerFinder, row: GameRow) -> None:
    """Delete or detach the rows that refer to the removed `row`, or raise `BlockedError`."""
    referrers = [
        (referrer, field.attname, field.remote_field.on_delete is CASCADE)
        for model, field in list_foreign_keys_to(type(row))
        for referrer in writer.game.where(model, **{field.attname: row.pk})
    ]
    for referrer, name in iter_soft_referrers(writer.game, row):
        # A row that the same merge has inserted may satisfy the reference instead.
        if any(missing.field_name == name for missing in find_missing_references(writer.game, referrer)):
            referrers.append((referrer, name, True))
    for referrer, name, is_required in referrers:
        if is_required or not get_merge_policy(type(referrer)).is_last_write_wins(name):
            blocker_finder.raise_if_found([referrer.pk], partial(is_write_to, name=name))
        if not writer.game.contains(referrer):
            continue
        if is_required:
            writer.delete_row(referrer)
        else:
            writer.update_row(referrer, {name: None})


def _check_references(
    writer: RowWriter, blocker_finder: BlockerFinder, row: GameRow, written_names: set[str]
) -> None:
    """Clear each dangling optional foreign key in `written_names`. Raise for a required one."""
    for name, model, filters in list(find_missing_references(writer.game, row)):
        if name not in written_names:
            continue
        field = get_tracked_fields(type(row))[name]
        if field.null and isinstance(field, ForeignKey) and field.remote_field.on_delete is not CASCADE:
            writer.update_row(row, {name: None})
            continue
        snapshots = blocker_finder.timeline.get_snapshots(model)
        keys = [key for key, values in snapshots.items() if _matches_filters({"id": key, **values}, filters)]
        blocker_finder.raise_if_found(keys, is_deletion, may_redo=True)
        raise UnmergeableError(
            f"the {model._meta.verbose_name} that one {row._meta.verbose_name} needs is gone"
        )


def _matches_filters(values: Values, filters: Values) -> bool:
    return all(str(values.get("id" if name == "pk" else name)) == str(filters[name]) for name in filters)


def _check_unique_values(
    writer: RowWriter, blocker_finder: BlockerFinder, row: GameRow, written_names: set[str]
) -> None:
    """Raise if another row has a unique value or natural key that was written to `row`."""
    for names in _get_unique_names(type(row)):
        filters = {name: getattr(row, name) for name in names}
        if None in filters.values() or written_names.isdisjoint(names or ["serial"]):
            continue
        for other in writer.game.where(type(row), **filters):
            if other is not row:
                for name in names or ["serial"]:
                    blocker_finder.raise_if_found([other.pk], partial(is_write_to, name=name))
                raise UnmergeableError(f"another {row._meta.verbose_name} has taken its place")


@cache
def _get_unique_names(model: type[GameRow]) -> list[tuple[str, ...]]:
    """Return a tuple of field names for each unique field of `model`, and its natural key."""
    unique_names: list[tuple[str, ...]] = [
        (name,) for name, field in get_tracked_fields(model).items() if field.unique
    ]
    natural_key = get_merge_policy(model).natural_key
    return unique_names if natural_key is None else [*unique_names, natural_key]
