"""The three work roles, their minimum staffing, and the assignment of people to them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from math import ceil

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter

COMMUNITY_SIZE = 13


class Role(StrEnum):
    GATHERERS = auto()
    MAINTAINERS = auto()
    SAFETY = auto()


MIN_ROLE_PERCENTAGES = {
    role: HouseRule(
        f"morale_{role}", role.capitalize(), share, Origin.REPORTED, low=0, row="Least % in a role"
    )
    for role, share in zip(Role, (33, 20, 5), strict=True)
}
WELL_GUARDED = HouseRule("morale_well_guarded", "% in Safety to be well guarded", 10, Origin.REPORTED, low=0)

type WorkerCounts = Mapping[Role, int]


def compute_min_workers(role: Role, size: int, get_rule_value: RuleValueGetter) -> int:
    return size * get_rule_value(MIN_ROLE_PERCENTAGES[role]) // 100


def list_understaffed_roles(
    worker_counts: WorkerCounts, size: int, get_rule_value: RuleValueGetter
) -> list[Role]:
    return [
        role for role in Role if worker_counts.get(role, 0) < compute_min_workers(role, size, get_rule_value)
    ]


def compute_guard_count(percentage_rule: HouseRule, size: int, get_rule_value: RuleValueGetter) -> int:
    """Return the percentage of `size` that `percentage_rule` gives, rounded up. Role minimums round down."""
    return ceil(size * get_rule_value(percentage_rule) / 100)


def validate_role_percentages(get_rule_value: RuleValueGetter) -> None:
    """Raise if the role minimums total over 100%, or `WELL_GUARDED` is below Safety's."""
    if (total := sum(map(get_rule_value, MIN_ROLE_PERCENTAGES.values()))) > 100:
        raise RuleViolationError(
            f"The three roles would need {total}% of the people.", MIN_ROLE_PERCENTAGES[Role.SAFETY].key
        )
    if get_rule_value(WELL_GUARDED) < (min_percentage := get_rule_value(MIN_ROLE_PERCENTAGES[Role.SAFETY])):
        raise RuleViolationError(
            f"Well guarded cannot take fewer than Safety's minimum of {min_percentage}%.", WELL_GUARDED.key
        )


@dataclass(frozen=True)
class RoleAssignment:
    named: tuple[Role | None, ...]
    unnamed: dict[Role, int]


def assign_roles(
    named: Sequence[Role | None], unnamed: int, get_rule_value: RuleValueGetter
) -> RoleAssignment:
    """Fill each role's minimum, and then a full guard.

    As few of `named` as possible are reassigned, in list order.
    """
    size = len(named) + unnamed
    target_counts = {role: compute_min_workers(role, size, get_rule_value) for role in Role}
    spare = size - target_counts[Role.GATHERERS] - target_counts[Role.MAINTAINERS]
    target_counts[Role.SAFETY] = min(spare, compute_guard_count(WELL_GUARDED, size, get_rule_value))

    roles, counts = list(named), Counter(named)
    unnamed_counts = {}
    for role in Role:
        unnamed_counts[role] = min(unnamed, max(0, target_counts[role] - counts[role]))
        unnamed -= unnamed_counts[role]
        counts[role] += unnamed_counts[role]
    for index in sorted(range(len(roles)), key=lambda index: roles[index] is not None):
        current_role = roles[index]
        vacancy = next((role for role in Role if counts[role] < target_counts[role]), None)
        if vacancy and (current_role is None or counts[current_role] > target_counts[current_role]):
            counts[current_role] -= 1
            counts[vacancy] += 1
            roles[index] = vacancy
    return RoleAssignment(tuple(roles), unnamed_counts)


def reduce_worker_counts(worker_counts: WorkerCounts, old_size: int, new_size: int) -> dict[Role, int]:
    """Scale `worker_counts` in proportion when the unnamed shrink from `old_size` to `new_size`."""
    if new_size >= old_size:
        return dict(worker_counts)
    scaled, old_total, new_total = {}, 0, 0
    for role in Role:
        # Rounding the running total keeps the roles from adding up to more than the crowd.
        old_total = min(old_size, old_total + worker_counts[role])
        scaled[role] = (2 * old_total * new_size + old_size) // (2 * old_size) - new_total
        new_total += scaled[role]
    return scaled
