"""The merge policies that undo and redo use for this app's models."""

from campaigns.models import RollCounter, RollOverride, World
from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy

MERGE_POLICIES[World] = MergePolicy(collections={"house_rules", "rule_sets"})
# Decrementing the counter past a later roll would repeat that roll.
MERGE_POLICIES[RollCounter] = MergePolicy(natural_key=("subject",), is_bookkeeping=True)
MERGE_POLICIES[RollOverride] = MergePolicy(natural_key=("key",))
