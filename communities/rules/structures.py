"""Computes the infrastructure that structures add to a community."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from communities.rules.stats import Bonus, Stat

MIN_CONTRIBUTING_LEVEL = 5


class Kind(StrEnum):
    CIVIC = auto()
    DEFENSIVE = auto()
    INSTALLATION = auto()
    VEHICLE = auto()


class Condition(StrEnum):
    SOUND = auto()
    MINOR = auto()
    DISABLED = auto()
    MAJOR = auto()
    DESTROYED = auto()


def compute_working_level(level: int, condition: Condition) -> int:
    """Return `level` if sound, 1 less with minor damage, and otherwise 0."""
    return {Condition.SOUND: level, Condition.MINOR: level - 1}.get(condition, 0)


@dataclass(frozen=True)
class CommonplaceStructure:
    """A finished civic or defensive structure. Structures with equal `kind_key` have diminishing returns."""

    kind_key: str
    level: int
    one_only: bool = False
    secret: bool = False
    label: str = ""


def _compute_group_infrastructure(group: list[CommonplaceStructure]) -> int:
    """Return the highest level in `group`, plus 1 for each other structure unless one is `one_only`."""
    if not group:
        return 0
    duplicate_count = 0 if any(structure.one_only for structure in group) else len(group) - 1
    return max(structure.level for structure in group) + duplicate_count


def iter_infrastructure_bonuses(structures: Iterable[CommonplaceStructure]) -> Iterator[Bonus]:
    """Yield the public and secret bonus of each kind of structure of level 5 or more."""
    groups_by_kind: dict[str, list[CommonplaceStructure]] = {}
    for structure in structures:
        if structure.level >= MIN_CONTRIBUTING_LEVEL:
            groups_by_kind.setdefault(structure.kind_key, []).append(structure)
    for group in groups_by_kind.values():
        # The public bonus ignores secret structures of the same kind, so that it does not reveal them.
        if public := [structure for structure in group if not structure.secret]:
            count_suffix = f" ×{len(public)}" if len(public) > 1 else ""
            yield Bonus(
                Stat.INFRASTRUCTURE, _compute_group_infrastructure(public), f"{public[0].label}{count_suffix}"
            )
        if secret_amount := _compute_group_infrastructure(group) - _compute_group_infrastructure(public):
            yield Bonus(Stat.INFRASTRUCTURE, secret_amount, group[0].label, secret=True)
