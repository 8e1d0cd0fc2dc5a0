"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from morale.models import Group, Impression, Person

MERGE_POLICIES[Person] = MergePolicy(counters={"cdp"}, collections={"skills"}, natural_key=("character_id",))
MERGE_POLICIES[Impression] = MergePolicy(natural_key=("of_id", "on_id"))
MERGE_POLICIES[Group] = MergePolicy(
    counters={"founder", "cohort", "convert", "conscript", "reconciled_npc_count"},
    last_write_wins={"gatherers", "maintainers", "safety"},
    natural_key=("community_id",),
)
