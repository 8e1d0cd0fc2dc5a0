"""Soft references: row keys that are stored in a text or JSON field instead of a foreign key."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from campaigns.models import GameRow, Row
from campaigns.persistence.game import Game


class SoftReference(NamedTuple):
    """The value of `field_name` refers to the row of `model` that matches `filters`."""

    field_name: str
    model: type[GameRow]
    filters: dict[str, Any]


type SoftReferenceGetter[R] = Callable[[R], Iterable[SoftReference]]

SOFT_REFERENCES: dict[type[GameRow], SoftReferenceGetter[Any]] = {}


def register_soft_references[R: GameRow](
    model: type[R],
) -> Callable[[SoftReferenceGetter[R]], SoftReferenceGetter[R]]:
    """Declare the rows that a row of `model` cannot exist without, although no foreign key says so."""

    def register_getter(get_references: SoftReferenceGetter[R]) -> SoftReferenceGetter[R]:
        SOFT_REFERENCES[model] = get_references
        return get_references

    return register_getter


def get_soft_references(row: Row) -> Iterable[SoftReference]:
    """Return the references that `row` holds outside foreign keys, as its model registered them."""
    get_references = SOFT_REFERENCES.get(type(row)) if isinstance(row, GameRow) else None
    return get_references(row) if get_references else ()


def iter_soft_referrers(game: Game, target: Row) -> Iterator[tuple[GameRow, str]]:
    """Yield each row that refers to `target` without a foreign key, and the name of the field that does."""
    for model, get_references in SOFT_REFERENCES.items():
        for row in game.all(model):
            for reference in get_references(row):
                if reference.model is type(target) and all(
                    str(getattr(target, name)) == str(value) for name, value in reference.filters.items()
                ):
                    yield row, reference.field_name
