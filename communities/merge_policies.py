"""Undo merge policies for communities, allegiances, common stock and modifiers."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from characters.merge_policies import STOCK_POLICY
from communities.models import Allegiance, CommonHolding, Community, Modifier

MERGE_POLICIES[Community] = MergePolicy(
    counters={"population", "food_days", "water_days"},
    damage_counters={"health_lost", "infrastructure_lost"},
    last_write_wins={"population_millionths", "ready_since", "interrupted_on"},
)
MERGE_POLICIES[Allegiance] = MergePolicy(natural_key=("character_id",))
MERGE_POLICIES[CommonHolding] = STOCK_POLICY
MERGE_POLICIES[Modifier] = MergePolicy(counters={"amount"})
