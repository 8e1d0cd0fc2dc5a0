"""The stateless conflict calculator endpoint, which uses the default house rule values."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Router
from ninja.errors import HttpError, ValidationError
from pydantic import BaseModel, ConfigDict, Field

from accounts.access import check_rate_limit
from campaigns.models.fields import MAX_LINE_LENGTH
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import get_default_rule_value
from conflicts.rules.battle import MAX_FORCES, MAX_RANK, MAX_STAT_VALUE, Force, ForceKind, Outcome
from conflicts.rules.disasters import build_hazards
from conflicts.rules.force_spec import build_battle_from_specs
from conflicts.rules.force_validation import InvalidForceError
from conflicts.rules.forecast import Pools, forecast_battle
from conflicts.rules.traits import TRAITS

router = Router(tags=["Calculators"])
HAZARDS = build_hazards(get_default_rule_value)

Name = Annotated[str, Field(min_length=1, max_length=MAX_LINE_LENGTH, pattern=r"\S")]
Positive = Annotated[int, Field(ge=1, le=MAX_STAT_VALUE, strict=True)]
NonNegative = Annotated[int, Field(ge=0, le=MAX_STAT_VALUE, strict=True)]


class ForceIn(BaseModel):
    # Reject unknown fields, so that a misspelling does not silently change the battle.
    model_config = ConfigDict(extra="forbid")

    name: Name
    side: Name
    kind: ForceKind
    rank: int = Field(ge=1, le=MAX_RANK, strict=True, description="Before traits.")
    health: Positive | None = Field(None, description="3 × rank if left out.")
    infrastructure: Positive | None = Field(None, description="Communities only. 3 × rank if left out.")
    damage: NonNegative | None = Field(None, description="The rank if left out.")
    armor: NonNegative | None = None
    traits: list[Name] | None = Field(None, max_length=100, description=f"Any of {', '.join(TRAITS)}.")
    disaster: Name | None = Field(None, description=f"One of {', '.join(HAZARDS)}.")
    watchful: bool | None = Field(None, description="Cancels enemies' stealth, ambushes and reconnaissance.")
    underwater: bool | None = Field(None, description="Only aquatic enemies can reach it.")
    spread: bool | None = Field(None, description="Shares its damage over all enemies instead of the first.")
    retreat_after: Positive | None = Field(None, description="The number of an exchange.")
    guards: Name | None = Field(None, description="The ally that a patrolling horde guards.")
    reports_to: Name | None = Field(None, description="The ally that a reconnaissance horde reports to.")


class ConflictIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    forces: list[ForceIn] = Field(min_length=2, max_length=MAX_FORCES)


class PoolsOut(BaseModel):
    health: int
    infrastructure: int | None = None


class ConflictOut(BaseModel):
    exchanges: list[dict[str, PoolsOut]] = Field(description="What each force has left after each exchange.")
    outcomes: dict[str, Outcome]
    stalemate: bool


def serialize_pools(force: Force, pools: Pools) -> PoolsOut:
    """Return the remaining health of `force`, and its infrastructure if it is a community."""
    return PoolsOut(
        health=pools.health,
        infrastructure=pools.infrastructure if force.kind is ForceKind.COMMUNITY else None,
    )


@router.post("/conflict", response=ConflictOut, auth=None, exclude_none=True, summary="Play out a conflict")
def conflict(request: HttpRequest, conflict: ConflictIn) -> ConflictOut:
    """Plays the forces against each other until one side is left, or for 100 exchanges."""
    if check_rate_limit(request, "calculator"):
        raise HttpError(429, "Too many requests. Try again in a minute.")
    try:
        battle = build_battle_from_specs([force.model_dump() for force in conflict.forces], TRAITS, HAZARDS)
    except RuleViolationError as error:
        force_index = [error.index] if isinstance(error, InvalidForceError) else []
        location = ["body", "conflict", "forces", *force_index, error.field]
        raise ValidationError([{"type": "value_error", "loc": location, "msg": str(error)}]) from None
    result = forecast_battle(battle)
    damageable_forces = [force for force in battle.forces if force.kind is not ForceKind.DISASTER]
    return ConflictOut(
        exchanges=[
            {force.name: serialize_pools(force, step.pools[force.key]) for force in damageable_forces}
            for step in result.steps
        ],
        outcomes=result.outcomes,
        stalemate=result.stalemate,
    )
