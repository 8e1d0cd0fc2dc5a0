"""Validates that a carried item works. Higher apps register the conditions that disable one."""

from collections.abc import Callable

from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Item

# Each returns the condition that stops an item from working, such as "destroyed", or None.
ITEM_FAULT_GETTERS = Registry[Callable[[Game, Item], str | None]]()


def validate_item_works(game: Game, item: Item) -> None:
    for get_fault in ITEM_FAULT_GETTERS.list_enabled(game):
        if fault := get_fault(game, item):
            raise RuleViolationError(f"{item} does not work ({fault}).", "item")
