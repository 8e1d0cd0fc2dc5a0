"""Builds the odds that the check page shows."""

from campaigns.persistence.game import Game
from characters.models import Character
from characters.rules.checks import Check
from characters.services import checks


def build_odds_context(game: Game, character: Character, check: Check) -> dict[str, float]:
    """Return the success chance, target number and Pool cost of `check`."""
    check = checks.apply_rest_day_easing(game, character, check)
    return {
        "chance": checks.compute_success_chance(game, character, check),
        "target": 3 * checks.compute_difficulty(game, character, check),
        "cost": checks.compute_effort_cost(game, character, check),
    }
