"""The community or allied horde whose stats a task or an event modifies."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from campaigns.persistence.game import Game
from communities.models import Community, Modifier
from communities.rules.stats import Stat
from communities.services import damage, modifiers, stats
from conflicts.models import Threat, ThreatModifier
from conflicts.services import hordes
from downtime.models import Task
from downtime.rules.effects import ModifyStat
from downtime.rules.tasks.kinds import HORDE, Needs


class Beneficiary(Protocol):
    """A community or a horde. `source` identifies the origin of a modifier, so that caps can be counted."""

    @property
    def rank(self) -> int:
        """The current rank of the community or the horde."""
        ...

    def get_ineligibility_reason(self, needs: Needs) -> str | None:
        """Return why it cannot benefit from a task kind with `needs`, or None."""

    def get_earned_bonus(self, source: str, stat: Stat) -> int:
        """Return the sum of its modifiers of `stat` from `source`."""
        ...

    def is_damaged(self, stat: Stat) -> bool:
        """Whether `stat` is a pool that is below its maximum."""

    def modify(self, effect: ModifyStat, label: str, source: str, *, secret: bool = False) -> int:
        """Apply `effect`, and return the measured change of its stat."""


@dataclass
class CommunityBeneficiary:
    game: Game
    community: Community

    @cached_property
    def has_fallen(self) -> bool:
        """Whether the community has a fate or rank 0, and is not rebuilding."""
        return damage.is_fallen(self.game, self.community)

    @cached_property
    def rank(self) -> int:
        return stats.compute_community_rank(self.game, self.community)

    def get_ineligibility_reason(self, needs: Needs) -> str | None:
        if self.community.is_base and needs is Needs.RANK:
            return f"{self.community} is still a base, with no rank."
        return f"{self.community} has fallen." if self.has_fallen else None

    def is_damaged(self, stat: Stat) -> bool:
        """Return whether `stat` is health or infrastructure, and is below its maximum."""
        damage = {
            Stat.HEALTH: self.community.health_lost,
            Stat.INFRASTRUCTURE: self.community.infrastructure_lost,
        }
        return bool(damage.get(stat))

    def get_earned_bonus(self, source: str, stat: Stat) -> int:
        """Return the sum of the community's modifiers of `stat` from `source`."""
        return sum(
            modifier.amount
            for modifier in self.game.where(Modifier, source=source, community=self.community, stat=stat)
        )

    def modify(
        self, effect: ModifyStat, label: str, source: str, *, secret: bool = False, can_wither: bool = False
    ) -> int:
        """Add `effect` as a modifier of the community, and return the change of its stat."""
        game, duration = self.game, effect.duration
        before = stats.measure_stat(game, self.community, effect.stat, effect.scope)
        modifiers.apply_modifier(
            game,
            self.community,
            effect.stat,
            effect.amount,
            label,
            source=source,
            scope=effect.scope,
            expires=duration.add_to(game.today, game.calendar) if duration else None,
            secret=secret,
            can_wither=can_wither,
        )
        self.__dict__.pop("rank", None)
        return stats.measure_stat(game, self.community, effect.stat, effect.scope) - before


@dataclass
class HordeBeneficiary:
    """An allied horde. It may have been removed since the task was queued."""

    game: Game
    key: str

    @property
    def horde(self) -> Threat | None:
        """The allied horde with `key`, or None if it is removed or no longer allied."""
        return next(
            (horde for horde in hordes.list_allied_hordes(self.game) if str(horde.pk) == self.key), None
        )

    @property
    def rank(self) -> int:
        return hordes.compute_horde_stats(self.game, self.horde).rank.value if self.horde else 0

    def get_ineligibility_reason(self, needs: Needs) -> str | None:
        return None if self.horde else "The horde that this was for is no longer with us."

    def is_damaged(self, stat: Stat) -> bool:
        return bool(stat is Stat.HEALTH and self.horde and self.horde.health_lost)

    def get_earned_bonus(self, source: str, stat: Stat) -> int:
        """Return the sum of the horde's modifiers of `stat` from `source`."""
        return sum(
            modifier.amount
            for modifier in self.game.where(ThreatModifier, source=source, threat=self.horde, stat=stat)
        )

    def modify(self, effect: ModifyStat, label: str, source: str, *, secret: bool = False) -> int:
        """Add `effect` as a modifier of the horde, and return the change of its stat."""
        if (horde := self.horde) is None:
            return 0
        before = hordes.compute_horde_stats(self.game, horde).get_value(effect.stat, effect.scope)
        hordes.train_horde(
            self.game, horde, effect.stat, effect.amount, label, source=source, scope=effect.scope
        )
        return hordes.compute_horde_stats(self.game, horde).get_value(effect.stat, effect.scope) - before


def get_beneficiary_key(task: Task) -> object:
    """Return a value that is equal for tasks with the same beneficiary."""
    return task.choices.get(HORDE.name) or task.community_id


def get_beneficiary(game: Game, task: Task) -> Beneficiary | None:
    """Return the horde that `task` selects, or else its community, or None."""
    if horde := task.choices.get(HORDE.name):
        return HordeBeneficiary(game, horde)
    return CommunityBeneficiary(game, task.community) if task.community else None
