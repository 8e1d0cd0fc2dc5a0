"""Community tasks: what one PC can attempt in one exchange. The book lists none, so all are house rules."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.rules.house_rules import HouseRule, RuleValueGetter
from conflicts.rules.battle import Effect

DIFFICULTY_ABOVE_RANK = HouseRule(
    "community_task", "A task's difficulty, above the strongest enemy's rank", 1, low=0, high=5
)


@dataclass(frozen=True)
class CommunityTask:
    key: str
    name: str
    icon: str
    effect: Effect
    hostile: bool = False

    @property
    def rule(self) -> HouseRule:
        """The house rule that sets the size of this task's effect."""
        return HouseRule(f"task_{self.key}", self.name, 1, high=10, row="What a success is worth")

    def get_amount(self, get_rule_value: RuleValueGetter) -> int:
        """Return the size of the effect of a success, which is negative for a hostile task."""
        return -get_rule_value(self.rule) if self.hostile else get_rule_value(self.rule)


COMMUNITY_TASKS = {
    task.key: task
    for task in (
        CommunityTask("rally", "Rally", "flag", Effect.DAMAGE),
        CommunityTask("fortify", "Fortify", "shield", Effect.ARMOR),
        CommunityTask("sabotage", "Sabotage", "zap", Effect.RANK, hostile=True),
        CommunityTask("evacuate", "Evacuate", "footprints", Effect.SHELTER),
        CommunityTask("tend", "Tend the hurt", "heart", Effect.MEND_HEALTH),
        CommunityTask("shore_up", "Shore up", "hammer", Effect.MEND_INFRASTRUCTURE),
    )
}
RULES = (DIFFICULTY_ABOVE_RANK, *(task.rule for task in COMMUNITY_TASKS.values()))


def compute_task_difficulty(enemy_ranks: Iterable[int], get_rule_value: RuleValueGetter) -> int:
    """Return the highest of `enemy_ranks` plus the `DIFFICULTY_ABOVE_RANK` house rule."""
    return max(enemy_ranks, default=0) + get_rule_value(DIFFICULTY_ABOVE_RANK)
