"""Row-level diffs that the ledger stores, and their inversion, squashing and writing to the database."""

from collections.abc import Iterable
from functools import cache
from itertools import batched
from secrets import token_urlsafe
from typing import Any, TypedDict
from uuid import UUID

from django.apps import apps
from django.db.models import Field

from campaigns.models import Campaign, Row

type Values = dict[str, Any]
BATCH_SIZE = 500


class Change(TypedDict):
    """The diff of one row.

    `before` is None for an insertion and `after` for a deletion. An update holds only the fields that differ.
    """

    model: str
    id: UUID | str
    before: Values | None
    after: Values | None


@cache
def list_row_models[R: Row](base: type[R]) -> list[type[R]]:
    """Return every installed model that is a subclass of `base`."""
    return [model for model in apps.get_models() if issubclass(model, base)]


@cache
def get_tracked_fields(model: type[Row]) -> dict[str, Field[Any, Any]]:
    """Return the fields of `model` that the ledger records, by attribute name."""
    return {
        field.attname: field for field in model._meta.concrete_fields if field.name not in {"id", "campaign"}
    }


def diff_row(row: Row, before: Values | None, after: Values | None) -> Change:
    """Return the change that takes `row` from the values `before` to the values `after`."""
    return _build_change(row._meta.label_lower, row.pk, before, after)


def _build_change(label: str, key: UUID | str, before: Values | None, after: Values | None) -> Change:
    """Return a `Change`. For an update, it keeps only the fields that differ."""
    if before is not None and after is not None:
        after = {name: value for name, value in after.items() if value != before[name]}
        before = {name: before[name] for name in after}
    return Change(model=label, id=key, before=before, after=after)


def invert_changes(changes: Iterable[Change]) -> list[Change]:
    """Return `changes` in the same order, each with `before` and `after` swapped."""
    return [
        Change(model=change["model"], id=change["id"], before=change["after"], after=change["before"])
        for change in changes
    ]


def squash_changes(changes: Iterable[Change]) -> list[Change]:
    """Return the net effect of `changes`: one change for each row that does not end as it began."""
    squashed: dict[str, Change] = {}
    for change in changes:
        before, after = change["before"], change["after"]
        if earlier := squashed.get(str(change["id"])):
            before = None if earlier["before"] is None else (before or {}) | earlier["before"]
            after = None if after is None else (earlier["after"] or {}) | after
        squashed[str(change["id"])] = _build_change(change["model"], change["id"], before, after)
    return [change for change in squashed.values() if change["before"] != change["after"]]


def group_by_model(changes: Iterable[Change]) -> dict[type[Row], list[Change]]:
    grouped: dict[type[Row], list[Change]] = {}
    for change in changes:
        grouped.setdefault(apps.get_model(change["model"]), []).append(change)
    return grouped


def write_changes(campaign: Campaign, changes: Iterable[Change]) -> None:
    """Write `changes` to the database. Foreign keys are checked at commit, so model order is irrelevant."""
    grouped = group_by_model(changes)
    invalidate_table_caches(campaign, grouped)
    for model, group in grouped.items():
        _write_table(campaign, model, group)


def _write_table(campaign: Campaign, model: type[Row], changes: list[Change]) -> None:
    """Write the `changes` of one model.

    Unique constraints are checked immediately, so a unique value is set to NULL before another row takes it.
    """
    rows = model._base_manager.filter(campaign=campaign)
    removed_keys = [change["id"] for change in changes if change["after"] is None]
    edits = {change["id"]: change["after"] for change in changes if change["before"] and change["after"]}
    for keys in batched(removed_keys, BATCH_SIZE, strict=False):
        # delete() would cascade to rows that the ledger entry does not record.
        rows.filter(pk__in=keys)._raw_delete(rows.db)
    for name, field in get_tracked_fields(model).items():
        if field.unique and field.null and (reassigned_keys := [key for key in edits if name in edits[key]]):
            rows.filter(pk__in=reassigned_keys).update(**{name: None})
    for key, values in edits.items():
        rows.filter(pk=key).update(**values)
    new_rows = [
        model(id=change["id"], campaign=campaign, **change["after"])
        for change in changes
        if change["before"] is None and change["after"] is not None
    ]
    model._base_manager.bulk_create(new_rows, batch_size=BATCH_SIZE)


def invalidate_table_caches(campaign: Campaign, models: Iterable[type[Row]]) -> None:
    """Give the tables of `models` new cache versions.

    The versions are random, because a counter would repeat after a rollback.
    """
    campaign.cache_versions |= {model._meta.label_lower: token_urlsafe(6) for model in models}
    campaign.save(update_fields=["cache_versions"])


def match_current_schema(changes: Iterable[Change]) -> bool:
    """Return whether every model and field that `changes` names still exists."""
    try:
        grouped = group_by_model(changes)
    except LookupError:
        return False
    return all(
        (change["before"] or change["after"] or {}).keys() <= get_tracked_fields(model).keys()
        for model, group in grouped.items()
        for change in group
    )
