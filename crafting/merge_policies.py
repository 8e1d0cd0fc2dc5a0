"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from crafting.models import Automaton, DamagedItem, Plan, PlanSnapshot, Project

MERGE_POLICIES[Project] = MergePolicy(last_write_wins={"interference", "hidden"})
MERGE_POLICIES[DamagedItem] = MergePolicy(natural_key=("item_id",))
MERGE_POLICIES[Plan] = MergePolicy(natural_key=("name",))
MERGE_POLICIES[PlanSnapshot] = MergePolicy(natural_key=("plan_key",))
MERGE_POLICIES[Automaton] = MergePolicy(damage_counters={"health_lost"})
