"""How undo merges this app's rows with later changes."""

from campaigns.persistence.changes import Values
from campaigns.persistence.revert.policies import MERGE_POLICIES, MergePolicy
from downtime.models import CustomEvent, CustomTask, EventRange, Expedition, Halt, Task


def get_task_revival_values(base: Values, target: Values) -> Values | None:
    """Return the values with which undoing a payout restores a task that was later cancelled, or None.

    The restored task pays out once more and does not repeat.
    """
    return {"repeat": False} if target.get("payout_count", 0) < base.get("payout_count", 0) else None


MERGE_POLICIES[Task] = MergePolicy(
    last_write_wins={
        "state",
        "position",
        "days",
        "blocked_message",
        "blocked_reason",
        "concurrency_refused",
        "community_id",
    },
    get_revival_values=get_task_revival_values,
)
MERGE_POLICIES[Halt] = MergePolicy(natural_key=(), is_bookkeeping=True)
MERGE_POLICIES[Expedition] = MergePolicy(natural_key=("community_id",))
MERGE_POLICIES[EventRange] = MergePolicy(natural_key=("kind",))
# Tasks and events refer to these by serial, so a restored one cannot be renumbered.
MERGE_POLICIES[CustomTask] = MERGE_POLICIES[CustomEvent] = MergePolicy(natural_key=("serial",))
