"""Undo merge policies for characters, their stock and their items."""

from campaigns.persistence.game import Game
from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from characters.models import Character, Holding, Item
from characters.rules.checks import Pool
from characters.services import pools

SPENT_FIELDS = {f"{pool}_spent": pool for pool in Pool}
STOCK_POLICY = MergePolicy(natural_key=("holder_id", "material"), quantity="units", is_stock=True)


def get_pool_maximum(game: Game, character: Character, field_name: str) -> int | None:
    """Return the Pool maximum that bounds a `<pool>_spent` field, or None for other fields."""
    pool = SPENT_FIELDS.get(field_name)
    return pools.get_pool_state(game, character, pool).maximum if pool else None


MERGE_POLICIES[Character] = MergePolicy(
    counters={"xp", "shins", "rest_days", *(pool.value for pool in Pool)},
    damage_counters={"practice_xp", *SPENT_FIELDS},
    last_write_wins={"recoveries", "rested_on"},
    get_maximum=get_pool_maximum,
)
MERGE_POLICIES[Holding] = STOCK_POLICY
MERGE_POLICIES[Item] = MergePolicy(quantity="quantity")
