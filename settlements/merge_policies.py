"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from settlements.models import Party, Settlement, Trouble

MERGE_POLICIES[Settlement] = MergePolicy(counters={"population", "status"})
MERGE_POLICIES[Trouble] = MergePolicy(counters={"marks", "helped"})
MERGE_POLICIES[Party] = MergePolicy(natural_key=(), counters={"fatigue"})
