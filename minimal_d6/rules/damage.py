"""The damage of a MinimalD6 attack."""

from collections.abc import Sequence

from minimal_d6.rules.rolls import MIN_SUCCESS_FACE


def get_best_unused_die(faces: Sequence[int]) -> int:
    """Return the highest of `faces` other than the lowest one that hits, or 0 if there is no other."""
    others = list(faces)
    others.remove(min(face for face in faces if face >= MIN_SUCCESS_FACE))
    return max(others, default=0)


def compute_hit_damage(faces: Sequence[int], weapon_damage: int) -> int:
    """Return the higher of `weapon_damage` and the best d6 that was not needed to hit."""
    return max(weapon_damage, get_best_unused_die(faces))


def compute_damage_after_defence(damage: int, defence: int) -> int:
    return max(damage - defence, 0)
