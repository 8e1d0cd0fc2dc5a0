"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from integrations.models import ActorLink

MERGE_POLICIES[ActorLink] = MergePolicy(natural_key=("row_id",))
