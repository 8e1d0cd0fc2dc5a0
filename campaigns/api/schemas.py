"""API schemas of campaigns and the chronicle."""

from uuid import UUID

from ninja import Field, Schema
from pydantic import BaseModel


class Membership(BaseModel):
    slug: str
    name: str
    role: str = Field(description="Yours: gm, co_gm or player.")


class Campaign(Membership):
    day: int = Field(description="Days since the campaign began.")
    date: str
    revision: int = Field(description="Rises with every change.")
    rule_sets: list[str]


class ChronicleEntry(BaseModel):
    day: int
    date: str
    text: str
    tone: str
    secret: bool


class Page(Schema):
    limit: int = Field(50, ge=1, le=500)
    before: UUID | None = None


class Chronicle(BaseModel):
    lines: list[ChronicleEntry]
    next: UUID | None = Field(description="Send it as `before` for the older lines.")
