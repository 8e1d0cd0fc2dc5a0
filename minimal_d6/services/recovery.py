"""Rests and manual health changes, subject to the turn order during a fight."""

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from minimal_d6.models import Sheet
from minimal_d6.rules.rests import get_next_rest_duration
from minimal_d6.services import fights, health
from minimal_d6.services.health import Fighter


def validate_can_recover(game: Game, fighter: Fighter) -> None:
    """Raise if `fighter` has 0 health, or is in a fight and does not have the turn."""
    if not health.compute_health(game, fighter).left:
        raise RuleViolationError(
            f"{fighter} is taken out, at 0 health. An ally's device or the GM can restore health."
        )
    fights.require_turn_if_fighting(game, fighter)


def take_rest(game: Game, sheet: Sheet) -> str:
    """Restore 1 health. In a fight, this ends the character's turn."""
    validate_can_recover(game, sheet)
    health.require_hurt(game, sheet)
    duration = get_next_rest_duration(sheet.rests)
    sheet.rests += 1
    text = f"{sheet} rests for {duration}, and has {health.adjust_health(game, sheet, 1)} health"
    if sheet.turn_position:
        fights.add_log_entry(game, f"{text}.", sheet)
        fights.advance_turn(game)
    return text


def apply_manual_adjustment(game: Game, fighter: Fighter, points: int) -> str:
    """Apply a stepper's signed `points`. A GM may restore anyone's health at any time."""
    if points < 0:
        health.require_standing(game, fighter)
    else:
        if not game.is_gm:
            validate_can_recover(game, fighter)
        health.require_hurt(game, fighter)
    return health.format_health(fighter, health.adjust_health(game, fighter, points))
