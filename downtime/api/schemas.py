"""API schemas of events, tasks and advances. A field is exposed only if it is listed here."""

from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema
from pydantic import BaseModel, ConfigDict, StrictBool, StrictFloat, StrictInt

from campaigns.api.schemas import ChronicleEntry
from campaigns.models.fields import MAX_LINE_LENGTH
from communities.api import schemas as community_schemas
from downtime.time.simulation import MAX_DAY

ShortText = Annotated[str, Field(max_length=MAX_LINE_LENGTH)]
Day = Annotated[int, Field(ge=0, le=MAX_DAY, strict=True)]


class Event(BaseModel):
    id: UUID
    name: str
    text: str
    effects: list[str]
    days_left: int | None = Field(description="Until the countdown ends, if it has one.")
    countdown: str
    ending: str = Field(description="The end that it leads to, if that is not what the countdown runs to.")


class Community(community_schemas.Community):
    events: list[Event] = Field(description="The open ones, most urgent first.")


class Task(BaseModel):
    id: UUID
    kind: str
    name: str
    detail: str
    state: str
    repeat: bool
    days_done: int
    days_needed: int
    waits_for: str


class Queue(BaseModel):
    character_id: UUID
    character: str
    free_slots: int
    running: list[Task]
    waiting: list[Task]


class Choice(BaseModel):
    name: str
    label: str
    required: bool
    default: str | bool | int | None
    options: dict[str, str] | None = Field(
        description="Send a key, or a list for `skills`. With none, send text, a number or a boolean."
    )


class Offer(BaseModel):
    kind: str
    name: str
    gives: str
    time: str
    chance: float | None
    refusal: str | None = Field(description="Why it cannot be queued now.")
    choices: list[Choice]


class Subject(Schema):
    plan: ShortText | None = None
    repair: UUID | None = None


class NewTask(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"kind": "happiness", "repeat": True}]}
    )

    kind: ShortText
    choices: dict[ShortText, StrictBool | StrictInt | StrictFloat | ShortText | list[ShortText]] = Field(
        default={}, max_length=50
    )
    repeat: StrictBool = False


class Shift(BaseModel):
    community: str
    stat: str
    before: int
    after: int


class Roll(BaseModel):
    label: str
    sides: int
    face: int


class Span(Schema):
    amount: int = Field(1, ge=1, le=100_000)
    unit: Literal["day", "week", "month", "year"] = "month"


class Confirmation(BaseModel):
    since: Day
    until: Day
    digest: str = Field(max_length=64)


class AdvanceResult(BaseModel):
    summary: str
    date: str = Field(description="Where the clock stops.")
    halt: str = Field(description="Why it stops early, if it does.")
    happenings: list[ChronicleEntry]
    shifts: list[Shift]
    rolls: list[Roll]


class Preview(AdvanceResult):
    confirm: Confirmation = Field(description="Post this to the same address to make it so.")
