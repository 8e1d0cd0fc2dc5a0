"""A GM's overrides of die rolls. Each is a row, so the ledger records it."""

from campaigns.models import RollOverride
from campaigns.persistence.game import Game
from campaigns.persistence.recorded_dice import Roll
from campaigns.rules.exceptions import RuleViolationError


def set_roll_override(game: Game, roll: Roll, face: int) -> None:
    """Store `face` as the result to use the next time that `roll` is made."""
    if not 1 <= face <= roll.sides:
        raise RuleViolationError(f"A d{roll.sides} cannot show {face}.", "face", code="invalid_face")
    override = game.first(RollOverride, key=roll.key) or game.add(RollOverride(key=roll.key))
    override.face = face


def reroll_die(game: Game, roll: Roll) -> int:
    """Override `roll` with a newly rolled face, and return that face."""
    face = game.get_next_attempt_dice(roll.label, "reroll").roll(roll.sides)
    set_roll_override(game, roll, face)
    return face
