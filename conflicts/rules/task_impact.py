"""Whether a community task could change the next exchange, determined by simulating that exchange."""

from functools import cached_property

from conflicts.rules.battle import Battle, Boost, Effect
from conflicts.rules.fight import Fight, Hit


class TaskImpactEstimator:
    """Evaluates tasks for `side`, with `helper_count` PCs still to roll."""

    def __init__(self, battle: Battle, side: str, helper_count: int) -> None:
        self.battle, self.side, self.helper_count = battle, side, helper_count
        self.fight = Fight(battle)

    @cached_property
    def _hits(self) -> list[Hit]:
        """The hits of the next exchange without any further task."""
        return Fight(self.battle).play_exchange()

    def can_change_exchange(self, key: str, effect: Effect, amount: int) -> bool:
        """Return whether `effect` on the force with `key` would matter if every helper succeeded at it."""
        fighter = self.fight.fighters[key]
        current_bonus = fighter.bonus.get(effect, 0)
        match effect:
            case Effect.MEND_HEALTH:
                return fighter.health_lost > current_bonus
            case Effect.MEND_INFRASTRUCTURE:
                return fighter.infrastructure_lost > current_bonus
            case _ if self.fight.sides_left == {self.side}:
                # A player's copy of the battle omits secret forces, so assume that an enemy exists.
                return not fighter.is_disaster
            case Effect.SHELTER:
                return sum(hit.health for hit in self._hits if hit.target == key) > current_bonus
        boost = Boost(
            key, effect, amount * self.helper_count, self.fight.next_exchange, self.fight.next_exchange
        )
        return self._compute_net_damage(
            Fight(self.battle.add_boosts(boost)).play_exchange()
        ) > self._compute_net_damage(self._hits)

    def _compute_net_damage(self, hits: list[Hit]) -> int:
        """Return the unblocked damage that the side deals in `hits`, minus what it takes."""
        allied_keys = {key for key, fighter in self.fight.fighters.items() if fighter.side == self.side}
        return sum(
            (hit.share - hit.blocked) * ((hit.attacker in allied_keys) - (hit.target in allied_keys))
            for hit in hits
        )
