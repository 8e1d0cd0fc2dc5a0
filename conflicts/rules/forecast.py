"""Simulating a battle to its end with the present orders."""

from dataclasses import dataclass
from typing import NamedTuple

from campaigns.rules.house_rules import HouseRule
from conflicts.rules.battle import Battle, Force, ForceKind, Outcome
from conflicts.rules.fight import Fight, Hit

STALEMATE_EXCHANGES = HouseRule(
    "stalemate", "Exchanges before a forecast calls a stalemate", 100, low=10, high=200
)


class Pools(NamedTuple):
    health: int
    infrastructure: int


@dataclass(frozen=True)
class ForecastStep:
    number: int
    hits: tuple[Hit, ...]
    pools: dict[str, Pools]


@dataclass(frozen=True)
class Forecast:
    battle: Battle
    steps: tuple[ForecastStep, ...]
    outcomes: dict[str, Outcome]
    # The exchange in which each force leaves the fight, for those that were standing at the start.
    exits: dict[str, int]
    stalemate: bool

    @property
    def last(self) -> int:
        """The number of the last simulated exchange."""
        return self.battle.played + len(self.steps)

    def is_survived_by(self, protected_force: Force) -> bool:
        """Return whether the battle ends without `protected_force` falling."""
        return not self.stalemate and not self.outcomes[protected_force.key].is_fall

    def format_summary(self, protected_force: Force) -> str:
        """Return a sentence that gives the outcome for `protected_force`, and its exchange."""
        outcome = self.outcomes[protected_force.key]
        if outcome is not Outcome.STANDING:
            verb = "falls" if outcome.is_fall else f"is {outcome}"
            exit_exchange = self.exits.get(protected_force.key, self.battle.played)
            return f"{protected_force.name} {verb} in exchange {exit_exchange}"
        if self.stalemate:
            return f"Stalemate: nothing is decided in {len(self.steps)} exchanges"
        return f"{protected_force.name} holds, and it is over in exchange {self.last}"


def get_pools_by_key(fight: Fight) -> dict[str, Pools]:
    """Return each force's remaining health and infrastructure, by key."""
    return {key: Pools(fighter.health, fighter.infrastructure) for key, fighter in fight.fighters.items()}


def forecast_battle(battle: Battle, max_exchanges: int = STALEMATE_EXCHANGES.default) -> Forecast:
    """Play `battle` until one side is left, or call a stalemate after `max_exchanges`."""
    fight = Fight(battle)
    steps: list[ForecastStep] = []
    exits: dict[str, int] = {}
    while not fight.is_over and len(steps) < max_exchanges:
        present = fight.present
        hits = fight.play_exchange()
        steps.append(ForecastStep(fight.played, tuple(hits), get_pools_by_key(fight)))
        exits |= {fighter.key: fight.played for fighter in present if fighter.outcome is not Outcome.STANDING}
    outcomes = {key: fighter.outcome for key, fighter in fight.fighters.items()}
    return Forecast(battle, tuple(steps), outcomes, exits, stalemate=not fight.is_over)


def find_protected_force(battle: Battle, side: str) -> Force | None:
    """Return the force of `side` whose survival is forecast: a standing one first, then a community."""
    candidates = [
        force for force in battle.forces if force.side == side and force.kind is not ForceKind.DISASTER
    ]
    return min(
        candidates,
        key=lambda force: (
            force.condition.outcome is not Outcome.STANDING,
            force.kind is not ForceKind.COMMUNITY,
        ),
        default=None,
    )
