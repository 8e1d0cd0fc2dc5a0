"""How undo merges this app's rows with later changes."""

from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from conflicts.models import CharacterAction, OwnDisaster, OwnTrait, Threat, ThreatModifier

MERGE_POLICIES[Threat] = MergePolicy(damage_counters={"health_lost"})
MERGE_POLICIES[ThreatModifier] = MergePolicy(counters={"amount"})
MERGE_POLICIES[CharacterAction] = MergePolicy(natural_key=("conflict_id", "character_id", "exchange"))
# Threats refer to these by serial, so a restored one cannot be renumbered.
MERGE_POLICIES[OwnTrait] = MERGE_POLICIES[OwnDisaster] = MergePolicy(natural_key=("serial",))
