"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from minimal_d6.models import Enemy, Fight, Sheet

MERGE_POLICIES[Sheet] = MergePolicy(damage_counters={"damage"}, last_write_wins={"rests", "unhurt_days"})
MERGE_POLICIES[Enemy] = MergePolicy(damage_counters={"damage"})
MERGE_POLICIES[Fight] = MergePolicy(natural_key=())
