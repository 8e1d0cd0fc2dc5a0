"""Removal of a row at a user's request, with a handler for each dependent row.

`Game.remove` is the primitive, which runs no handlers. Rules call it when a row expires.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import CASCADE

from campaigns.models import GameRow, Row
from campaigns.persistence.game import Game
from campaigns.persistence.identity_map import list_foreign_keys_to
from campaigns.persistence.references import iter_soft_referrers

type RemovalHandler[R] = Callable[[Game, R], Iterable[str] | None]

REMOVAL_HANDLERS: defaultdict[type[Row], list[RemovalHandler[Any]]] = defaultdict(list)
# Models that the preview omits, because their rows mean nothing to a user without their parent.
UNLISTED_MODELS: set[type[GameRow]] = set()
# Foreign keys, by model and field name, whose clearing the preview omits because a handler describes it.
UNLISTED_FOREIGN_KEYS: set[tuple[type[Row], str]] = set()


def register_removal_handler[R: Row](model: type[R]) -> Callable[[RemovalHandler[R]], RemovalHandler[R]]:
    """Register a handler that runs before a row of `model` is removed, directly or by cascade.

    The row's parents still exist then. The handler refunds what the row holds or detaches what must outlive
    it, and returns or yields one sentence for each consequence. It raises `RuleViolationError` to forbid the
    removal.
    """

    def register_handler(handler: RemovalHandler[R]) -> RemovalHandler[R]:
        REMOVAL_HANDLERS[model].append(handler)
        return handler

    return register_handler


def remove_row(game: Game, row: Row) -> list[str]:
    """Remove `row` and its dependents, and return the sentences of their removal handlers."""
    consequences: list[str] = []
    visited: set[Row] = set()

    def remove_recursively(current: Row) -> None:
        if current in visited or not game.contains(current):
            return
        visited.add(current)
        for handler in REMOVAL_HANDLERS[type(current)]:
            consequences.extend(handler(game, current) or ())
        for dependent in _get_owned_rows(game, current):
            remove_recursively(dependent)
        game.remove(current)

    remove_recursively(row)
    return consequences


def _get_owned_rows(game: Game, row: Row) -> list[GameRow]:
    """Return the rows that cannot exist without `row`: by a cascading foreign key or a soft reference."""
    cascades = [
        (model, key)
        for model, key in list_foreign_keys_to(type(row))
        if key.remote_field.on_delete is CASCADE
    ]
    owned = [dependent for model, key in cascades for dependent in game.where(model, **{key.name: row})]
    return owned + [referrer for referrer, _ in iter_soft_referrers(game, row)]
