"""Rolls a crafting check with the app's dice or with a d20 face that the user entered."""

from dataclasses import replace

from campaigns.persistence.game import Game
from campaigns.rules.dice_input import SubmittedDice
from campaigns.rules.exceptions import RuleViolationError
from characters.models import CYPHER, Character
from characters.rules.checks import Check, Outcome
from characters.services import checks


def roll_check(
    game: Game, character: Character, check: Check, face: int | None, label: str, subject: str
) -> Outcome:
    """Roll `check`. If `face` is given it is used, and the roll counter for `subject` does not advance."""
    if face is None:
        return checks.attempt_check(
            game, character, check, game.get_next_attempt_dice(label, subject, character.serial)
        )
    if character.system != CYPHER:
        raise RuleViolationError(f"{character} does not roll a d20. Leave this empty.", "face", code="no_d20")
    outcome = checks.attempt_check(game, character, check, SubmittedDice(face, field="face"))
    return replace(outcome, text=f"{outcome.text} (typed in)")
