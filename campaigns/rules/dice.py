"""Deterministic dice: a roll is a keyed hash of the campaign's secret and the roll's subject."""

import hmac
from typing import Protocol


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """Return the face of one die, from 1 to `sides`."""
        ...


def roll_total(dice: Dice, count: int, sides: int) -> int:
    """Roll `count` dice with `sides` sides and return the sum."""
    return sum(dice.roll(sides) for _ in range(count))


def compute_keyed_roll(secret: str, key: str, sides: int) -> int:
    """Return the face, from 1 to `sides`, that the HMAC of `key` under `secret` selects."""
    # The modulo bias of a 256-bit digest is negligible.
    return int.from_bytes(hmac.digest(secret.encode(), key.encode(), "sha256")) % sides + 1


class MedianDice:
    """Always rolls the median face, so that a forecast reveals no real roll."""

    def roll(self, sides: int) -> int:
        """Return the median face, rounded down, with no randomness."""
        return (sides + 1) // 2
