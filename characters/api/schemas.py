"""API schemas of characters. A field is exposed only if it is listed here."""

from uuid import UUID

from ninja import Field
from pydantic import BaseModel


class Pool(BaseModel):
    left: int
    maximum: int
    edge: int


class Character(BaseModel):
    id: UUID
    name: str
    system: str
    concept: str
    type: str
    tier: int
    xp: int
    shins: int
    present: bool
    playable: bool = Field(description="Whether you may queue its tasks.")


class Belonging(BaseModel):
    name: str
    detail: str


class Sheet(Character):
    effort: int | None = Field(description="Cypher characters only, as are the Pools.")
    pools: dict[str, Pool]
    skills: list[Belonging]
    abilities: list[Belonging]
    items: list[Belonging]
    followers: list[Belonging]
    plans: list[Belonging]
    stock: dict[str, int]
    notes: str
