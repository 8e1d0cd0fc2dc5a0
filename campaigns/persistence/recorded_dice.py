"""A campaign's keyed dice, which apply the GM's overrides and log each roll."""

from dataclasses import dataclass

from campaigns.models import RollCounter, RollOverride
from campaigns.persistence.unit_of_work import UnitOfWork
from campaigns.rules.dice import compute_keyed_roll


@dataclass(frozen=True)
class Roll:
    """A recorded die roll. `from_table` is true if a GM's override supplied the face."""

    key: str
    label: str
    sides: int
    face: int
    from_table: bool


class RecordedDice:
    """Dice for one `subject` that append each roll to `rolls`. An override takes precedence, once."""

    def __init__(self, unit_of_work: UnitOfWork, rolls: list[Roll], label: str, subject: str) -> None:
        self._unit_of_work, self._rolls = unit_of_work, rolls
        self._label, self._subject = label, subject
        self._roll_count = 0

    def roll(self, sides: int) -> int:
        """Return and record the next face: a GM's override, which is consumed, or the keyed roll."""
        self._roll_count += 1
        key = f"{self._subject}#{self._roll_count}d{sides}"
        if override := self._unit_of_work.first(RollOverride, key=key):
            self._unit_of_work.remove(override)
            face = override.face
        else:
            face = compute_keyed_roll(self._unit_of_work.campaign.dice_secret, key, sides)
        self._rolls.append(Roll(key, self._label, sides, face, from_table=bool(override)))
        return face


def increment_attempt_count(unit_of_work: UnitOfWork, subject: str) -> int:
    """Count one more attempt at `subject`, and return its number, starting at 1."""
    counter = unit_of_work.first(RollCounter, subject=subject) or unit_of_work.add(
        RollCounter(subject=subject)
    )
    counter.count += 1
    return counter.count
