"""The crafting calculator endpoint, which uses the default value of every house rule."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from pydantic import ConfigDict, StrictBool

from accounts.access import check_rate_limit
from campaigns.rules.calendar import NINTH_WORLD
from campaigns.rules.house_rules import get_default_rule_value
from characters.rules.checks import MAX_ASSETS
from crafting.rules.build_times import get_build_minutes, get_minutes_per_day
from crafting.rules.difficulty import SKILL_LABELS, DifficultyFactors, assess_difficulty
from crafting.rules.kinds import Kind
from crafting.rules.odds import StartState, compute_job_odds
from crafting.rules.subtasks import EFFORT_HOURS, Job

router = Router(tags=["Calculators"])

Steps = Annotated[int, Field(ge=0, le=100, strict=True)]


class CraftingRequest(Schema):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"kind": "installation", "level": 5, "skill": 1}]}
    )

    kind: Kind
    level: int = Field(ge=1, le=10, strict=True)
    skill: int = Field(
        0, ge=min(SKILL_LABELS), le=max(SKILL_LABELS), strict=True, description="−1 is an inability."
    )
    assets: int = Field(0, ge=0, le=MAX_ASSETS.default, strict=True)
    ability: Steps = Field(0, description="Steps of easing from abilities. Adept Builder is 1.")
    modifications: Steps = Field(0, description="Steps added by modifications for effect.")
    interference: Steps = Field(0, description="Steps added by reactive fields.")
    helper: StrictBool = False
    substitution: StrictBool = False


class DifficultyLine(Schema):
    label: str
    steps: int


class CraftingReply(Schema):
    difficulty: int
    lines: list[DifficultyLine]
    can_start: bool
    subtasks: list[int] | None = Field(default=None, description="Their difficulties, if the work can start.")
    hours: float | None = Field(default=None, description="With no failure. A day is 28 hours.")
    effort_allowed: bool | None = None
    can_finish: bool | None = Field(default=None, description="On bare d20 rolls.")
    expected_attempts: float | None = Field(default=None, description="If the work can finish.")
    expected_mishaps: float | None = Field(default=None, description="Units of iotum lost, on average.")
    median_days: int | None = None
    nine_in_ten_days: int | None = Field(
        default=None, description="Nine projects in ten are done within this many days."
    )


@router.post(
    "/crafting", auth=None, response=CraftingReply, exclude_none=True, summary="Assess a crafting project"
)
def crafting(request: HttpRequest, work: CraftingRequest) -> CraftingReply:
    """The difficulty, subtasks, time and exact odds of crafting one thing."""
    if check_rate_limit(request, "calculator"):
        raise HttpError(429, "Too many requests. Try again in a minute.")
    assessment = assess_difficulty(DifficultyFactors(**work.model_dump()), get_default_rule_value)
    lines = [DifficultyLine.from_orm(line) for line in assessment.lines]
    reply = CraftingReply(difficulty=assessment.difficulty, lines=lines, can_start=assessment.can_start)
    if assessment.can_start:
        _add_job_odds(
            reply,
            Job(
                reply.difficulty,
                get_build_minutes(work.kind, reply.difficulty, NINTH_WORLD, get_default_rule_value),
            ),
        )
    return reply


def _add_job_odds(response: CraftingReply, job: Job) -> None:
    """Set the subtasks, duration and completion odds of `job` on `response`."""
    chances = compute_job_odds(job, StartState(), get_minutes_per_day(NINTH_WORLD))
    response.subtasks = list(job.subtasks)
    response.hours = round(job.minutes / 60, 4)
    response.effort_allowed = job.allows_effort(EFFORT_HOURS.default)
    response.can_finish = chances is not None
    if chances:
        response.expected_attempts = round(chances.intervals.mean, 4) if job.subtasks else 0
        response.expected_mishaps = round(chances.mishaps.mean, 4)
        response.median_days, response.nine_in_ten_days = (
            chances.days.get_quantile(0.5),
            chances.days.get_quantile(0.9),
        )
