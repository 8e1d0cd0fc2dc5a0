"""The view model of a conflict's forecast, with its chart and the changes that would win it."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.persistence.game import Game
from conflicts.models import ALLIES, Conflict, Exchange
from conflicts.rules.battle import Battle, Force
from conflicts.rules.chart import Chart, PoolsByKey, build_forecast_chart
from conflicts.rules.fight import Fight
from conflicts.rules.forecast import STALEMATE_EXCHANGES, Forecast, find_protected_force, forecast_battle
from conflicts.rules.winning_changes import WinningChange, find_winning_changes
from conflicts.services import character_actions


@dataclass(frozen=True)
class ForecastViewModel:
    forecast: Forecast
    protected_force: Force
    chart: Chart
    winning_changes: list[WinningChange]
    helper_count: int

    @property
    def sentence(self) -> str:
        """The forecast's summary, such as "The town falls in exchange 4"."""
        return self.forecast.format_summary(self.protected_force)

    @property
    def is_safe(self) -> bool:
        """Whether the battle is forecast to end without `protected_force` falling."""
        return self.forecast.is_survived_by(self.protected_force)

    @property
    def outcome_texts(self) -> list[str]:
        exits, outcomes = self.forecast.exits, self.forecast.outcomes
        return [
            f"{force.name}: {outcomes[force.key].label}"
            + (f" in exchange {exits[force.key]}" if force.key in exits else "")
            for force in self.forecast.battle.forces
        ]

    @property
    def exchanges_left(self) -> int:
        """The number of exchanges until `protected_force` leaves or the forecast ends."""
        return (
            self.forecast.exits.get(self.protected_force.key, self.forecast.last)
            - self.forecast.battle.played
        )


def build_battle_forecast(
    game: Game,
    battle: Battle,
    side: str,
    *,
    helper_count: int,
    busy_count: int = 0,
    history: Sequence[PoolsByKey] = (),
) -> ForecastViewModel | None:
    """Forecast `battle` for `side`. Return None if it is over or `side` has no force to protect."""
    result = forecast_battle(battle, game.get_rule_value(STALEMATE_EXCHANGES))
    protected_force = find_protected_force(battle, side)
    if protected_force is None or not result.steps:
        return None
    changes = find_winning_changes(
        result, protected_force, game.get_rule_value, helper_count=helper_count, busy_count=busy_count
    )
    return ForecastViewModel(
        result, protected_force, build_forecast_chart(result, protected_force, history), changes, helper_count
    )


def can_see_forecast(game: Game, conflict: Conflict) -> bool:
    return game.is_gm or conflict.forecast_shown


def build_conflict_forecast(game: Game, conflict: Conflict, battle: Battle) -> ForecastViewModel | None:
    """Forecast `battle` for the allies, counting as helpers the PCs who could succeed at a task."""
    difficulty = character_actions.compute_default_difficulty(game, Fight(battle))
    capable_pcs = [
        pc
        for pc in character_actions.list_participating_pcs(game)
        if character_actions.can_succeed(game, pc, difficulty)
    ]
    busy_count = sum(
        bool(action and action.roll)
        for action in (character_actions.find_declared_action(game, conflict, pc) for pc in capable_pcs)
    )
    history = [exchange.record["before"] for exchange in game.where(Exchange, conflict=conflict)]
    return build_battle_forecast(
        game, battle, str(ALLIES), helper_count=len(capable_pcs), busy_count=busy_count, history=history
    )


def format_forecast_summary(game: Game, battle: Battle) -> str:
    """Return only the forecast's summary sentence, which skips the search for winning changes."""
    result = forecast_battle(battle, game.get_rule_value(STALEMATE_EXCHANGES))
    protected_force = find_protected_force(battle, str(ALLIES))
    return result.format_summary(protected_force) if protected_force and result.steps else ""
