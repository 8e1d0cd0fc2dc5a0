"""The exchange simulation that live play, the forecast and the calculator share."""

from dataclasses import replace
from typing import NamedTuple

from conflicts.rules.battle import Battle, Effect, Outcome
from conflicts.rules.disasters import DEFAULT_HAZARD
from conflicts.rules.fighter import Fighter


class Hit(NamedTuple):
    """One share of damage. `attacker` is None if no force dealt it, as for a character's great act."""

    attacker: str | None
    target: str
    share: int
    blocked: int
    health: int
    infrastructure: int


class Fight:
    """A mutable copy of a `Battle`. Between exchanges, its fighters hold their stats for the next one."""

    def __init__(self, battle: Battle) -> None:
        self.start = battle
        self.played = battle.played
        self.fighters = {force.key: Fighter(force) for force in battle.forces}
        self._patrols = [fighter for fighter in self.fighters.values() if fighter.force.guards]
        self._scouts = [fighter for fighter in self.fighters.values() if fighter.force.reports_to]
        self._watchers = [fighter for fighter in self.fighters.values() if fighter.force.watchful]
        for fighter in self.fighters.values():
            # The GM may have set a pool to 0 since the last exchange.
            if fighter.outcome is Outcome.STANDING:
                fighter.outcome = fighter.get_defeat_outcome() or Outcome.STANDING
        self._prepare_exchange(self.next_exchange)

    @property
    def next_exchange(self) -> int:
        """The number of the next exchange, counting from 1."""
        return self.played + 1

    @property
    def battle(self) -> Battle:
        """An immutable snapshot of the current state."""
        forces = tuple(
            replace(fighter.force, condition=fighter.condition, shares=self._get_manual_shares(fighter))
            for fighter in self.fighters.values()
        )
        return Battle(forces, self.start.boosts, self.played)

    @property
    def sides_left(self) -> set[str]:
        """The sides with a standing force, including reinforcements that have not arrived."""
        return {fighter.side for fighter in self.fighters.values() if fighter.outcome is Outcome.STANDING}

    @property
    def is_over(self) -> bool:
        """Whether fewer than two sides have a standing force."""
        return len(self.sides_left) < 2

    def list_enemies(self, fighter: Fighter) -> list[Fighter]:
        return [other for other in self.fighting if other.side != fighter.side]

    def play_exchange(self) -> list[Hit]:
        """Play the next exchange. All hits are computed from its starting state and applied together."""
        hits = [
            self._build_hit(attacker, target, share)
            for attacker in self.fighting
            for target, share in self.allocate_damage(attacker).items()
        ]
        for fighter in self.present:
            if fighter.bonus:
                hits += self._build_strike_hits(fighter)
                fighter.restore_pools()
        self._apply_hits(hits)
        self.played += 1
        for fighter in self.present:
            fighter.outcome = fighter.compute_outcome(self.played)
            fighter.reported = fighter.outcome is Outcome.WITHDRAWN and fighter.trait_effects.reports
            fighter.parting = False
        self.start_due_retreats()
        return hits

    def list_targets(self, attacker: Fighter) -> list[Fighter]:
        """Return the enemies that `attacker` can reach, its ordered target first. Armor is ignored."""
        targets = [
            enemy
            for enemy in self._exposed
            if enemy.side != attacker.side and (attacker.trait_effects.swims or not enemy.force.underwater)
        ]
        if attacker.force.target:
            targets.sort(key=lambda enemy: enemy.key != attacker.force.target)
        return targets

    def allocate_damage(self, attacker: Fighter) -> dict[Fighter, int]:
        """Return the damage of `attacker` by target.

        Damage that the GM has not allocated follows its orders.
        """
        remaining_damage, targets = attacker.compute_damage(self.next_exchange), self.list_targets(attacker)
        if not remaining_damage or not targets:
            return {}
        if not attacker.force.spread and not attacker.force.shares:
            return {targets[0]: remaining_damage}
        shares = dict.fromkeys(targets, 0)
        for key, requested_share in self._get_manual_shares(attacker):
            if (target := self.fighters.get(key)) in shares:
                shares[target] = min(requested_share, remaining_damage)
                remaining_damage -= shares[target]
        even_share, remainder = (
            divmod(remaining_damage, len(targets)) if attacker.force.spread else (0, remaining_damage)
        )
        shares[targets[0]] += remainder
        return {target: share + even_share for target, share in shares.items() if share + even_share}

    def is_exposed(self, key: str) -> bool:
        """Return whether the force with `key` can take damage in the next exchange."""
        return self.fighters.get(key) in self._exposed

    def is_retreat_blocked(self, fighter: Fighter) -> bool:
        """Return whether a `holds_ground` trait stops `fighter` retreating from a community."""
        holds_ground = fighter.trait_effects.holds_ground and not fighter.force.may_retreat
        return holds_ground and any(enemy.is_community for enemy in self.list_enemies(fighter))

    def start_due_retreats(self) -> None:
        """Start the retreats that are due.

        Each is evaluated against the enemies present before any leaves.
        """
        due_fighters = [
            fighter
            for fighter in self.present
            if fighter.outcome is Outcome.STANDING
            and not fighter.parting
            and fighter.is_retreat_due(self.played)
        ]
        if due_fighters:
            self._prepare_exchange(max(1, self.played))
            retreats = [
                (fighter, self._can_retreat_freely(fighter))
                for fighter in due_fighters
                if self.list_enemies(fighter) and not self.is_retreat_blocked(fighter)
            ]
            for fighter, is_free in retreats:
                if is_free:
                    fighter.outcome, fighter.reported = Outcome.WITHDRAWN, fighter.trait_effects.reports
                else:
                    fighter.parting = True
        self._prepare_exchange(self.next_exchange)

    def _can_retreat_freely(self, fighter: Fighter) -> bool:
        """Return whether `fighter` can withdraw without a parting exchange."""
        outflies = fighter.trait_effects.flies and not any(
            enemy.trait_effects.flies for enemy in self.list_enemies(fighter)
        )
        return outflies or fighter.trait_effects.slips_away

    def _get_manual_shares(self, attacker: Fighter) -> tuple[tuple[str, int], ...]:
        """Return the GM's damage allocation, which applies only to the first exchange simulated."""
        return attacker.force.shares if self.played == self.start.played else ()

    def _prepare_exchange(self, exchange: int) -> None:
        """Compute which fighters take part in `exchange`, and their bonuses."""
        self.present = [
            fighter
            for fighter in self.fighters.values()
            if fighter.outcome is Outcome.STANDING and fighter.force.arrives <= exchange
        ]
        for patrol in self._patrols:
            guarding = self.fighters.get(patrol.force.guards or "") in self.present
            patrol.set_guarding(guarding=guarding and not patrol.outcome.is_fall)
        self.fighting = [fighter for fighter in self.present if not fighter.guarding]
        if self._watchers:
            self._apply_watchfulness()
        self._exposed = [fighter for fighter in self.fighting if fighter.can_be_hurt(exchange)]
        self._assign_bonuses(exchange)

    def _apply_watchfulness(self) -> None:
        """Cancel the surprise traits of each fighter that faces a watchful enemy."""
        watchful_sides = {watcher.side for watcher in self._watchers if watcher in self.present}
        for fighter in self.present:
            watchful_enemy_sides = watchful_sides - {fighter.side}
            fighter.trait_effects = (
                fighter.force.trait_effects_when_watched
                if watchful_enemy_sides
                else fighter.force.trait_effects
            )

    def _assign_bonuses(self, exchange: int) -> None:
        """Recompute each fighter's bonuses in `exchange` from boosts, patrols and scouts."""
        for fighter in self.fighters.values():
            fighter.bonus.clear()
        for boost in self.start.boosts:
            if boost.first <= exchange and (boost.last is None or exchange <= boost.last):
                self._add_bonus(boost.force, boost.effect, boost.amount)
        for patrol in self._patrols:
            if patrol.guarding and patrol in self.present:
                self._add_bonus(patrol.force.guards, Effect.RANK, 1)
        for scout in self._scouts:
            if scout.reported:
                self._add_bonus(scout.force.reports_to, Effect.RANK, 1)

    def _add_bonus(self, key: str | None, effect: Effect, amount: int) -> None:
        if fighter := self.fighters.get(key or ""):
            fighter.bonus[effect] = fighter.bonus.get(effect, 0) + amount

    def _build_strike_hits(self, target: Fighter) -> list[Hit]:
        """Return the hits that `Effect.STRIKE` boosts deal to `target` in the next exchange."""
        if Effect.STRIKE not in target.bonus or target not in self._exposed:
            return []
        return [
            self._build_hit(None, target, boost.amount)
            for boost in self.start.boosts
            if (boost.force, boost.effect) == (target.key, Effect.STRIKE)
            and boost.first <= self.next_exchange <= (boost.last or self.next_exchange)
        ]

    def _build_hit(self, attacker: Fighter | None, target: Fighter, share: int) -> Hit:
        """Apply Armor, the pool split and hazard factors to `share` damage, and return the hit."""
        hazard = attacker.force.hazard if attacker else DEFAULT_HAZARD
        blocked = 0 if hazard.ignores_armor else min(share, target.armor)
        health, infrastructure = target.split_damage(
            share - blocked, attacker.get_target_pool(target) if attacker else None
        )
        return Hit(
            attacker.key if attacker else None,
            target.key,
            share,
            blocked,
            health * hazard.health_factor,
            infrastructure * hazard.infrastructure_factor,
        )

    def _apply_hits(self, hits: list[Hit]) -> None:
        totals: dict[str, tuple[int, int]] = {}
        for hit in hits:
            health, infrastructure = totals.get(hit.target, (0, 0))
            totals[hit.target] = health + hit.health, infrastructure + hit.infrastructure
        for key, (health, infrastructure) in totals.items():
            self.fighters[key].apply_damage(health, infrastructure)
