"""API schemas of communities. `downtime.api.communities` adds the open events, and has the endpoints."""

from uuid import UUID

from ninja import Field
from pydantic import BaseModel


class Line(BaseModel):
    label: str
    amount: int


class Total(BaseModel):
    value: int
    lines: list[Line] = Field(description="They add up to the value.")


class StatBlock(BaseModel):
    rank: Total
    health: Total
    infrastructure: Total
    damage: Total
    armor: Total
    health_left: int
    infrastructure_left: int
    target_number: int
    modifications: list[str]


class Community(BaseModel):
    id: UUID
    name: str
    standing: str
    secret: bool
    population: int
    fate: str
    government: str
    overview: str
    stats: StatBlock | None = Field(description="A base has none.")
