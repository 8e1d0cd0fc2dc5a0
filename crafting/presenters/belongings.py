"""Presents the condition of a character's belongings."""

from uuid import UUID

from campaigns.persistence.game import Game
from communities.rules.structures import Condition
from crafting.models import DamagedItem
from crafting.rules.repair import CONDITION_LABELS


def get_item_condition_labels(game: Game) -> dict[UUID, str]:
    """Return the condition label of each damaged item, by item ID."""
    return {row.item_id: CONDITION_LABELS[Condition(row.condition)] for row in game.all(DamagedItem)}
