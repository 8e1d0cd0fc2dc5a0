"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from maps.models import Exemption, Layout, Placement

MERGE_POLICIES[Layout] = MergePolicy(natural_key=("community_id",))
MERGE_POLICIES[Placement] = MergePolicy(natural_key=("structure_id",))
MERGE_POLICIES[Exemption] = MergePolicy(natural_key=("first_id", "second_id"))
