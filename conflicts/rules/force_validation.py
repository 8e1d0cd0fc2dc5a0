"""Validation of a conflict's forces and their orders."""

from collections.abc import Sequence

from campaigns.rules.exceptions import RuleViolationError
from conflicts.rules.battle import MAX_FORCES, Force, ForceKind, Outcome


class InvalidForceError(RuleViolationError):
    """A rule violation by the force at `index` in the list of forces."""

    def __init__(self, message: str, field: str, index: int, *, code: str | None = None) -> None:
        super().__init__(message, field, code=code)
        self.index = index


def validate_lineup(forces: Sequence[Force]) -> None:
    """Validate `forces` for the start of a conflict, which needs at least two sides."""
    validate_forces(forces)
    if len({force.side for force in forces}) < 2:
        raise RuleViolationError("A conflict needs forces on at least two sides.", "side")


def validate_unique_name(forces: Sequence[Force], index: int) -> None:
    """Raise `InvalidForceError` if an earlier force has the name of the one at `index`."""
    name = forces[index].name
    if any(name == earlier.name for earlier in forces[:index]):
        raise InvalidForceError(f"Two forces are named {name}. Give each its own name.", "name", index)


def validate_forces(forces: Sequence[Force]) -> None:
    """Validate the number of `forces` and each one's stats and orders. One side is enough."""
    if len(forces) > MAX_FORCES:
        raise RuleViolationError(f"A conflict holds at most {MAX_FORCES} forces, and this has {len(forces)}.")
    for index, force in enumerate(forces):
        try:
            _validate_stats_for_kind(force)
            _validate_retreat_order(force, forces)
            _validate_ally_orders(force, forces)
        except RuleViolationError as error:
            raise InvalidForceError(str(error), error.field or "", index, code=error.code) from None


def _validate_stats_for_kind(force: Force) -> None:
    if force.kind is not ForceKind.COMMUNITY:
        if force.infrastructure is not None:
            raise RuleViolationError(
                f"{force.name} is a {force.kind}, which has no infrastructure.", "infrastructure"
            )
        if force.watchful:
            raise RuleViolationError(
                f"{force.name} is a {force.kind}. Only a community can be watchful.", "watchful"
            )
    if force.kind is ForceKind.DISASTER:
        if force.health is not None:
            raise RuleViolationError(f"{force.name} is a disaster, which has no health.", "health")
        if force.traits:
            raise RuleViolationError(f"{force.name} is a disaster, which takes no traits.", "traits")


def _validate_retreat_order(force: Force, forces: Sequence[Force]) -> None:
    if force.retreat_after is None or force.condition.outcome is not Outcome.STANDING:
        return
    if force.kind is ForceKind.DISASTER:
        raise RuleViolationError(
            f"{force.name} is a disaster. It runs its course and cannot retreat.", "retreat_after"
        )
    enemy_communities = [
        other
        for other in forces
        if other.kind is ForceKind.COMMUNITY
        and other.side != force.side
        and other.condition.outcome is Outcome.STANDING
    ]
    blocking_traits = [trait for trait in force.traits if trait.effects.holds_ground]
    if enemy_communities and blocking_traits and not force.may_retreat:
        raise RuleViolationError(
            f"{force.name} is {blocking_traits[0].name.lower()}, so it cannot retreat from a community "
            f"({enemy_communities[0].name}) unless the GM allows it.",
            "retreat_after",
            code="retreat_blocked",
        )


def _validate_ally_orders(force: Force, forces: Sequence[Force]) -> None:
    """Validate that `guards` and `reports_to` name an eligible ally and have the needed trait."""
    allies = {
        other.key: other
        for other in forces
        if other.side == force.side and other is not force and other.kind is not ForceKind.DISASTER
    }
    duties = (
        ("guards", force.guards, force.trait_effects.patrols, "Only a patrolling horde guards an ally"),
        (
            "reports_to",
            force.reports_to,
            force.trait_effects.reports,
            "Only a reconnaissance horde reports to an ally",
        ),
    )
    for field, ally, has_trait, rule_text in duties:
        if ally is not None and not has_trait:
            raise RuleViolationError(f"{rule_text}, and {force.name} is not one.", field)
        if ally is not None and ally not in allies:
            raise RuleViolationError(
                f"{force.name} must name another community or horde on its own side.", field
            )
    if force.guards and allies[force.guards].guards:
        raise RuleViolationError(
            f"{allies[force.guards].name} is on guard itself, so it cannot be guarded.", "guards"
        )
