"""Spending and recovering Pool points."""

from collections.abc import Callable
from dataclasses import dataclass

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from characters.models import Character, PoolModifier
from characters.rules import checks
from characters.rules.checks import Pool

# By `Character.system`, for the systems that have no Pools.
POOL_POINT_CONVERTERS: dict[str, Callable[[Game, int], tuple[int, str]]] = {}


@dataclass(frozen=True)
class PoolState:
    pool: Pool
    left: int
    maximum: int
    edge: int


def get_pool_state(game: Game, character: Character, pool: Pool) -> PoolState:
    """Return the remaining points, the maximum after modifiers, and the Edge of `pool`."""
    modifier_total = sum(
        modifier.amount for modifier in game.where(PoolModifier, character=character, pool=pool)
    )
    maximum = max(1, getattr(character, pool) + modifier_total)
    left = max(0, maximum - getattr(character, f"{pool}_spent"))
    return PoolState(pool, left, maximum, getattr(character, f"{pool}_edge"))


def is_impaired(game: Game, character: Character) -> bool:
    """Return whether any of the character's Pools is at 0."""
    return any(not get_pool_state(game, character, pool).left for pool in Pool)


def convert_pool_points(game: Game, character: Character, pool: str, points: int) -> tuple[int, str]:
    """Return the amount and the name of what `points` of `pool` are in the character's system."""
    if convert := POOL_POINT_CONVERTERS.get(character.system):
        return convert(game, points)
    return points, pool.capitalize()


def format_pool_change(game: Game, character: Character, pool: str, points: int) -> str:
    """Return "+1 Might", or "+1 health" for a character whose system has no Pools."""
    amount, unit = convert_pool_points(game, character, pool, points)
    return f"{format_signed(amount)} {unit}"


def adjust_pool(game: Game, character: Character, pool: Pool, points: int) -> int:
    """Add `points` to `pool`, or spend them if negative, and return the actual change."""
    pool_state = get_pool_state(game, character, pool)
    if pool_state.left + points < 0:
        raise RuleViolationError(
            f"That costs {-points} {pool.capitalize()}, and {character} has {pool_state.left}.",
            "effort",
            code="insufficient_pool",
        )
    left = min(pool_state.maximum, pool_state.left + points)
    setattr(character, f"{pool}_spent", pool_state.maximum - left)
    return left - pool_state.left


def roll_recovery(game: Game, character: Character, first_pool: Pool) -> str:
    """Make a recovery roll and return its summary.

    Points that `first_pool` cannot hold go to the other Pools.
    """
    if all((pool_state := get_pool_state(game, character, pool)).left == pool_state.maximum for pool in Pool):
        raise RuleViolationError(f"{character}'s Pools are full.")
    face = game.get_next_attempt_dice("Recovery", "recovery", character.serial).roll(
        game.get_rule_value(checks.RECOVERY_DIE)
    )
    points = unspent = face + character.tier
    for pool in sorted(Pool, key=lambda pool: pool != first_pool):
        unspent -= adjust_pool(game, character, pool, unspent)
    rest_duration = checks.RECOVERY_TIMES[character.recoveries]
    character.recoveries = (character.recoveries + 1) % len(checks.RECOVERY_TIMES)
    return (
        f"{character} rests for {rest_duration}: {face} + tier {character.tier} recovers {points - unspent}"
    )


def restore_all_pools(game: Game) -> None:
    """Refill every character's Pools and reset their recovery rolls. It runs once a day."""
    for pc in game.all(Character):
        # Assigning to a row is far slower than reading it, and this runs for every PC on every day.
        if pc.might_spent or pc.speed_spent or pc.intellect_spent or pc.recoveries:
            pc.might_spent = pc.speed_spent = pc.intellect_spent = pc.recoveries = 0


def expire_pool_modifiers(game: Game) -> None:
    for modifier in game.all(PoolModifier):
        if modifier.expires is not None and modifier.expires <= game.today:
            game.remove(modifier)
            amount, unit = convert_pool_points(game, modifier.character, modifier.pool, abs(modifier.amount))
            verb = "regains" if modifier.amount < 0 else "loses"
            text = f"{modifier.character} {verb} {amount} {unit} ({modifier})."
            game.add_chronicle_entry(text, "hourglass", subjects=[modifier.character, modifier])
