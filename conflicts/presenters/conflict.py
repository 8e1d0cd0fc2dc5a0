"""View models of a conflict for one viewer. They omit whatever is secret from that viewer."""

from dataclasses import dataclass
from functools import cached_property

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_list
from characters.models import Character
from characters.services import roster
from conflicts.models import (
    ALLIES,
    ENEMIES,
    CharacterAction,
    Combatant,
    CombatantModifier,
    Conflict,
    Exchange,
)
from conflicts.presenters import forecast
from conflicts.presenters.character_actions import format_action_effect, format_default_difficulty
from conflicts.rules.battle import Battle, Effect, Outcome
from conflicts.rules.community_tasks import COMMUNITY_TASKS, CommunityTask
from conflicts.rules.exchange_log import ExchangeLog
from conflicts.rules.fight import Fight
from conflicts.rules.fighter import Fighter
from conflicts.services import battles, character_actions, closing, commands, conflict_log


def format_side_name(side: int) -> str:
    return {ALLIES: "Allies", ENEMIES: "Enemies"}.get(side, f"Side {side}")


@dataclass(frozen=True)
class CombatantCard:
    row: Combatant
    fighter: Fighter
    conflict_view: ConflictViewModel

    @property
    def is_out(self) -> bool:
        """Whether the force has fallen, withdrawn or been spent."""
        return self.fighter.outcome is not Outcome.STANDING

    @property
    def is_fighting(self) -> bool:
        """Whether the force fights in the next exchange, which a guarding patrol does not."""
        return self.fighter in self.conflict_view.fight.fighting and not self.conflict_view.fight.is_over

    @property
    def damage(self) -> int:
        """The damage that the force deals in the next exchange, or on its arrival if later."""
        return self.fighter.compute_damage(max(self.conflict_view.conflict.next_exchange, self.row.arrives))

    @property
    def status(self) -> str:
        """A short label such as "retreating" or "arrives in exchange 3", or ""."""
        fighter, names = self.fighter, self.conflict_view.names
        if self.is_out:
            return fighter.outcome.label
        if self.row.arrives > self.conflict_view.conflict.next_exchange:
            return f"arrives in exchange {self.row.arrives}"
        if fighter.parting:
            return "retreating"
        if fighter.guarding:
            return f"guarding {names[ally]}" if (ally := fighter.force.guards or "") in names else "on patrol"
        return f"until exchange {fighter.last_exchange}" if fighter.last_exchange else ""

    @property
    def aim(self) -> str:
        """For the GM: how its damage in the next exchange is divided between targets."""
        shares = self.conflict_view.fight.allocate_damage(self.fighter)
        return format_list(f"{share} at {target.force.name}" for target, share in shares.items())

    @property
    def can_share(self) -> bool:
        """Whether the force deals damage and has several targets to divide it between."""
        return self.damage > 0 and len(self.conflict_view.fight.list_targets(self.fighter)) > 1

    @property
    def modifiers(self) -> list[tuple[CombatantModifier, str]]:
        """The visible modifiers that have not expired, each with its formatted effect."""
        next_exchange = self.conflict_view.conflict.next_exchange
        return [
            (modifier, Effect(modifier.effect).format_amount(modifier.amount))
            for modifier in self.conflict_view.game.where(CombatantModifier, combatant=self.row)
            if self.conflict_view.game.can_see(modifier) and (modifier.last or next_exchange) >= next_exchange
        ]


@dataclass(frozen=True)
class Participant:
    """One PC and their action in the next exchange."""

    character: Character
    declared_action: CharacterAction | None
    effect_text: str
    is_mine: bool


class ConflictViewModel:
    def __init__(self, game: Game, conflict: Conflict) -> None:
        self.game, self.conflict = game, conflict

    @cached_property
    def fight(self) -> Fight:
        """The simulation state before the next exchange, including secret forces."""
        return battles.build_fight(self.game, self.conflict)

    @cached_property
    def _forecast_battle(self) -> Battle | None:
        """The battle to forecast, or None if the viewer may not see one. A player's omits all secrets."""
        if not forecast.can_see_forecast(self.game, self.conflict):
            return None
        return (
            self.fight.start
            if self.game.is_gm
            else battles.build_battle(self.game, self.conflict, public=True)
        )

    @cached_property
    def names(self) -> dict[str, str]:
        """The names of the combatants that the viewer may see, by key."""
        return conflict_log.get_force_names(self.game, self.conflict, public=not self.game.is_gm)

    @property
    def is_live(self) -> bool:
        """Whether the conflict has started and at least two sides remain."""
        return self.conflict.under_way and not self.fight.is_over

    @property
    def is_halted(self) -> bool:
        """Whether the conflict stopped undecided because a standing force was removed."""
        return self.conflict.under_way and battles.is_halted(self.game, self.conflict, self.fight)

    @property
    def stage(self) -> str:
        """The status label, such as "Exchange 3", "Halted" or "Decided"."""
        if self.is_live:
            return f"Exchange {self.conflict.next_exchange}"
        if self.is_halted:
            return "Halted"
        return "Decided" if self.conflict.under_way else "A threat gathers"

    @property
    def pace(self) -> str:
        """The duration of one exchange and the elapsed game time, as text."""
        elapsed_text = (
            f" · {self.conflict.format_duration(self.conflict.played)} so far" if self.conflict.played else ""
        )
        return f"{self.conflict.format_duration(1)} an exchange{elapsed_text}"

    @cached_property
    def sides(self) -> list[tuple[str, list[CombatantCard]]]:
        """Each visible side's name, with the cards of its combatants."""
        cards: dict[int, list[CombatantCard]] = {}
        for row in self.game.list_visible(Combatant, conflict=self.conflict, former_name=""):
            cards.setdefault(row.side, []).append(CombatantCard(row, self.fight.fighters[row.key], self))
        numbers = battles.get_displayed_side_numbers(self.game, self.conflict)
        return [(format_side_name(numbers[side]), cards[side]) for side in sorted(cards)]

    @cached_property
    def forecast_view(self) -> forecast.ForecastViewModel | None:
        """The forecast's view model, or None if there is no forecast for the viewer."""
        if self.fight.is_over or not self._forecast_battle:
            return None
        return forecast.build_conflict_forecast(self.game, self.conflict, self._forecast_battle)

    @property
    def forecast_summary(self) -> str:
        return (
            forecast.format_forecast_summary(self.game, self._forecast_battle)
            if self._forecast_battle
            else ""
        )

    @property
    def time_left(self) -> str:
        """The formatted game time until the forecast's outcome, or "" without a forecast."""
        return self.conflict.format_duration(self.forecast_view.exchanges_left) if self.forecast_view else ""

    @cached_property
    def exchange_logs(self) -> list[ExchangeLog]:
        """The log of each exchange, newest first."""
        return conflict_log.build_conflict_log(self.game, self.conflict, public=not self.game.is_gm)[::-1]

    @property
    def last_entry(self) -> int | None:
        """The number of the ledger entry that resolved the latest exchange, or None."""
        exchanges = self.game.where(Exchange, conflict=self.conflict)
        return exchanges[-1].entry if exchanges else None

    @property
    def difficulty(self) -> int:
        """The default difficulty of a PC's community task in the next exchange."""
        return character_actions.compute_default_difficulty(self.game, self.fight)

    @property
    def difficulty_breakdown(self) -> str:
        return format_default_difficulty(self.game, self.conflict, self.fight)

    @cached_property
    def participants(self) -> list[Participant]:
        """The PCs who are present, lead a horde, have declared an action or are the viewer's."""
        game = self.game
        party = character_actions.list_participating_pcs(self.game)
        own_characters = roster.list_own_characters(self.game)
        participants = []
        for pc in game.all(Character):
            action = character_actions.find_declared_action(game, self.conflict, pc)
            is_target_visible = action and action.target and action.target.key in self.names
            if action or pc in party or pc in own_characters:
                participants.append(
                    Participant(
                        pc,
                        action,
                        format_action_effect(action, self.fight) if action and is_target_visible else "",
                        pc in own_characters,
                    )
                )
        return participants

    @property
    def declared(self) -> list[Participant]:
        """The participants who have declared an action for the next exchange."""
        return [participant for participant in self.participants if participant.declared_action]

    @property
    def ready(self) -> int:
        """The number of PCs who have rolled for the next exchange or sit it out."""
        return sum(
            bool(participant.declared_action and participant.declared_action.is_settled)
            for participant in self.participants
        )

    @cached_property
    def tasks(self) -> list[tuple[CommunityTask, str]]:
        """The community tasks that could affect the next exchange, each with its effect text."""
        estimator = character_actions.build_impact_estimator(self.game, self.conflict)
        return [
            (
                task,
                task.effect.format_amount(task.get_amount(self.game.get_rule_value))
                + (" for an enemy" if task.hostile else ""),
            )
            for task in COMMUNITY_TASKS.values()
            if any(character_actions.iter_task_targets(self.game, self.conflict, estimator, task))
        ]

    @property
    def unrevealed(self) -> str:
        """The names of the hidden combatants that an open start would reveal, as text."""
        return format_list(map(str, commands.list_combatants_to_reveal(self.game, self.conflict)))

    @property
    def result(self) -> str:
        """The sentence that gives the conflict's duration and each visible force's outcome."""
        return closing.format_result(self.game, self.conflict, public=not self.game.is_gm)

    @property
    def tie(self) -> list[tuple[int, str]]:
        """Each side that the GM may choose as the last standing, with its button's label."""
        fallen = closing.get_simultaneous_defeats(self.game, self.conflict, self.fight)
        losers = {
            side: [combatant for other in fallen if other != side for combatant in fallen[other]]
            for side in fallen
        }
        return [(side, f"{format_list(map(str, others))} fell first") for side, others in losers.items()]
