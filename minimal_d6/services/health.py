"""Damage, healing and daily recovery of MinimalD6 fighters."""

from dataclasses import dataclass

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from characters.models import PoolModifier
from minimal_d6.models import Enemy, Sheet
from minimal_d6.rules.classes import CLASSES, ClassName
from minimal_d6.rules.gear import convert_points_to_health
from minimal_d6.rules.house_rules import RECOVERY_DAYS

type Fighter = Sheet | Enemy


@dataclass(frozen=True)
class Health:
    left: int
    maximum: int


def compute_health(game: Game, fighter: Fighter) -> Health:
    """Return the remaining and maximum health of `fighter`."""
    maximum = fighter.level
    if isinstance(fighter, Sheet):
        # A modifier that would add to a Cypher character's Pools adds to health.
        points = sum(modifier.amount for modifier in game.where(PoolModifier, character=fighter.character))
        maximum = max(
            CLASSES[ClassName(fighter.noun)].health + convert_points_to_health(points, game.get_rule_value), 1
        )
    return Health(max(maximum - fighter.damage, 0), maximum)


def convert_pool_points(game: Game, points: int) -> tuple[int, str]:
    """Return the health equivalent of Pool `points`, and the unit name "health"."""
    return convert_points_to_health(points, game.get_rule_value), "health"


def adjust_health(game: Game, fighter: Fighter, points: int) -> int:
    """Add the signed `points` to the health of `fighter`, and return the remaining health."""
    health = compute_health(game, fighter)
    remaining_health = min(max(health.left + points, 0), health.maximum)
    fighter.damage = health.maximum - remaining_health
    if points < 0 and isinstance(fighter, Sheet):
        fighter.unhurt_days = 0
    return remaining_health


def format_health(fighter: Fighter, remaining_health: int) -> str:
    """Return a phrase such as "Ana has 3 health", or "Ana is taken out" at 0."""
    return f"{fighter} has {remaining_health} health" if remaining_health else f"{fighter} is taken out"


def require_standing(game: Game, fighter: Fighter) -> None:
    """Raise a `RuleViolationError` if `fighter` has 0 health."""
    if not compute_health(game, fighter).left:
        raise RuleViolationError(f"{fighter} is taken out, at 0 health.", code="taken_out")


def require_hurt(game: Game, fighter: Fighter) -> None:
    """Raise a `RuleViolationError` if `fighter` has full health."""
    if (health := compute_health(game, fighter)).left == health.maximum:
        raise RuleViolationError(f"{fighter} has all {health.maximum} health already.")


def apply_daily_recovery(game: Game) -> None:
    """Count a day without damage. After `RECOVERY_DAYS`, restore all health and reset rests."""
    for sheet in game.all(Sheet):
        if sheet.damage or sheet.rests:
            sheet.unhurt_days += 1
            if sheet.unhurt_days >= game.get_rule_value(RECOVERY_DAYS):
                sheet.damage = sheet.rests = sheet.unhurt_days = 0
                game.add_chronicle_entry(
                    f"{sheet} is whole and rested again.", "heart", tone=Tone.GOOD, subjects=[sheet.character]
                )
