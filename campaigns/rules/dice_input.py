"""Results of physical dice that a user submits in a form."""

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count

type Faces = tuple[int, ...]


class SubmittedDice:
    """Returns `faces` in order. An out-of-range face raises an error on the form field `field`."""

    def __init__(self, *faces: int, field: str | None = None) -> None:
        self.faces, self.field = iter(faces), field

    def roll(self, sides: int) -> int:
        """Return the next submitted face. Raise `RuleViolationError` unless it is 1 to `sides`."""
        face = next(self.faces)
        if not 1 <= face <= sides:
            raise RuleViolationError(f"A d{sides} cannot show {face}.", self.field, code="invalid_face")
        return face


def build_submitted_dice(faces: Faces, count: int, field: str) -> SubmittedDice | None:
    """Return dice that yield `faces`, or None if it is empty. Raise unless there are `count` faces."""
    if faces and len(faces) != count:
        raise RuleViolationError(
            f"This rolls {format_count(count, 'die', 'dice')}, not {len(faces)}.",
            field,
            code="wrong_dice_count",
        )
    return SubmittedDice(*faces, field=field) if faces else None
