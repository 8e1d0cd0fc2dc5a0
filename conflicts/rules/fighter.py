"""The mutable state of one force during a simulated fight."""

from conflicts.rules.battle import Condition, Effect, Force, ForceKind, Outcome
from conflicts.rules.traits import HIT_AND_RUN_EXCHANGES, Pool


class Fighter:
    """A force in a `Fight`. It is mutated in place, because a forecast plays hundreds of exchanges."""

    def __init__(self, force: Force) -> None:
        self.force, self.key, self.side = force, force.key, force.side
        self.is_community = force.kind is ForceKind.COMMUNITY
        self.is_disaster = force.kind is ForceKind.DISASTER
        self.trait_effects = force.trait_effects
        self.guarding = False
        self.bonus: dict[Effect, int] = {}

        condition = force.condition
        self.odd_point, self.outcome = condition.odd_point, condition.outcome
        self.parting, self.reported = condition.parting, condition.reported
        self.health_lost = condition.health_lost
        self.set_guarding(guarding=force.guards is not None)
        self.full_infrastructure = force.compute_max_infrastructure(self.rank)
        self.infrastructure_lost = min(condition.infrastructure_lost, self.full_infrastructure)

    def set_guarding(self, *, guarding: bool) -> None:
        """Recompute rank and health. A patrol that is not `guarding` loses a rank, but keeps 1 health."""
        self.guarding = guarding
        self.rank = self.force.compute_rank_with_traits(guarding=guarding)
        self.full_health = self.force.compute_max_health(self.rank)
        min_health = self.trait_effects.patrols and self.outcome is Outcome.STANDING
        self.health_lost = min(self.health_lost, self.full_health - min_health)

    @property
    def health(self) -> int:
        """The remaining health."""
        return self.full_health - self.health_lost

    @property
    def infrastructure(self) -> int:
        """The remaining infrastructure, which is 0 unless the force is a community."""
        return self.full_infrastructure - self.infrastructure_lost

    @property
    def condition(self) -> Condition:
        """An immutable snapshot of the force's damage and status."""
        return Condition(
            self.health_lost,
            self.infrastructure_lost,
            self.odd_point,
            self.outcome,
            self.parting,
            self.reported,
        )

    @property
    def armor(self) -> int:
        """The Armor in the next exchange, including traits and bonuses."""
        return max(0, self.force.armor + self.trait_effects.armor + self.bonus.get(Effect.ARMOR, 0))

    def count_exchanges_since_arrival(self, exchange: int) -> int:
        """Return the number of `exchange`, counting the force's arrival as 1."""
        return exchange - self.force.arrives + 1

    def compute_damage(self, exchange: int) -> int:
        """Return the damage that the force deals in `exchange`, with its traits and bonuses."""
        effects, exchange_count = self.trait_effects, self.count_exchanges_since_arrival(exchange)
        if self.parting and not effects.parting_shot:
            return 0
        damage = self.force.compute_base_damage(self.rank)
        if exchange_count == 1:
            damage = damage * (2 if effects.opening_doubled else 1) + effects.opening_damage
        elif exchange_count % 2 == 0:
            damage += effects.even_damage
        return max(
            0, damage + effects.damage + self.bonus.get(Effect.DAMAGE, 0) + self.bonus.get(Effect.RANK, 0)
        )

    def can_be_hurt(self, exchange: int) -> bool:
        return not (
            self.is_disaster
            or (self.parting and self.trait_effects.parting_shot)
            or (self.trait_effects.opening_unharmed and self.count_exchanges_since_arrival(exchange) == 1)
        )

    def get_target_pool(self, target: Fighter) -> Pool | None:
        """Return the pool of `target` that takes all of this force's damage, or None if it is split."""
        if self.is_disaster:
            return self.force.hazard.aims
        if self.force.splits:
            return None
        if self.trait_effects.hits_health or (self.trait_effects.flies and not target.trait_effects.flies):
            return Pool.HEALTH
        return Pool.INFRASTRUCTURE if self.trait_effects.hits_infrastructure else None

    def split_damage(self, damage: int, target_pool: Pool | None) -> tuple[int, int]:
        """Divide `damage` into (health, infrastructure). Odd points alternate between the pools."""
        if not self.is_community or target_pool is Pool.HEALTH:
            return damage, 0
        if target_pool is Pool.INFRASTRUCTURE:
            return 0, damage
        half, odd = divmod(damage, 2)
        if not odd:
            return half, half
        pool, self.odd_point = self.odd_point, self.odd_point.other
        return (half + 1, half) if pool is Pool.HEALTH else (half, half + 1)

    @property
    def restored_points(self) -> tuple[int, int]:
        """The health and infrastructure that the next exchange restores, before its damage."""
        return (
            min(self.health_lost, self.bonus.get(Effect.MEND_HEALTH, 0)),
            min(self.infrastructure_lost, self.bonus.get(Effect.MEND_INFRASTRUCTURE, 0)),
        )

    def restore_pools(self) -> None:
        """Regain the health and infrastructure in `restored_points`."""
        health, infrastructure = self.restored_points
        self.health_lost -= health
        self.infrastructure_lost -= infrastructure

    def apply_damage(self, health: int, infrastructure: int) -> None:
        """Subtract damage from both pools. A shelter bonus reduces the damage to `health`."""
        health = max(0, health - self.bonus.get(Effect.SHELTER, 0))
        self.health_lost = min(self.full_health, self.health_lost + health)
        self.infrastructure_lost = min(self.full_infrastructure, self.infrastructure_lost + infrastructure)

    def get_defeat_outcome(self) -> Outcome | None:
        """Return the outcome that an empty pool causes, or None if no pool is empty."""
        if self.is_disaster:
            return None
        has_no_health = self.health_lost == self.full_health
        if not self.is_community:
            return Outcome.SCATTERED if has_no_health else None
        if self.infrastructure_lost == self.full_infrastructure:
            return Outcome.RAZED if has_no_health else Outcome.DISPLACED
        return Outcome.GHOST_TOWN if has_no_health else None

    @property
    def last_exchange(self) -> int | None:
        """The exchange after which it is spent."""
        if self.is_disaster or self.trait_effects.burns_out:
            return self.force.arrives - 1 + (self.force.lasts or self.rank)
        return None

    def compute_outcome(self, exchange: int) -> Outcome:
        """Return the outcome after `exchange`. Defeat takes precedence over being spent, then withdrawal."""
        if defeat_outcome := self.get_defeat_outcome():
            return defeat_outcome
        if (last := self.last_exchange) and exchange >= last:
            return Outcome.SPENT
        return Outcome.WITHDRAWN if self.parting else Outcome.STANDING

    def is_retreat_due(self, exchange: int) -> bool:
        """Return whether an order or a hit-and-run trait calls for a retreat after `exchange`."""
        if (
            self.trait_effects.hit_and_run
            and self.count_exchanges_since_arrival(exchange) >= HIT_AND_RUN_EXCHANGES
        ):
            return True
        return self.force.retreat_after is not None and exchange >= self.force.retreat_after
