"""The parsed form of a Foundry actor, which is the same for every game system and version."""

from typing import Literal

from pydantic import BaseModel, Field

from integrations.foundry.merge_base import ExportStamp

type ActorKind = Literal["pc", "npc", "community"]
ACTOR_KIND_LABELS: dict[str, str] = {"pc": "PC", "npc": "NPC", "community": "Community"}


class PoolValues(BaseModel):
    """A Pool's maximum and current points. `left` is None if the sheet does not track it."""

    maximum: int
    left: int | None

    @property
    def spent(self) -> int | None:
        """The points missing from `maximum`, or None if `left` is not tracked."""
        return None if self.left is None else max(self.maximum - max(self.left, 0), 0)


class ActorItem(BaseModel):
    """An ability, or an item whose `kind` is one of `Item.Kind`."""

    name: str
    kind: str
    id: str = ""
    level: int = 0
    quantity: int = 1
    notes: str = ""


class Actor(BaseModel):
    """A parsed actor. `numbers` and `texts` are keyed by model field name, and omit what the file lacks."""

    kind: ActorKind
    name: str
    id: str = ""
    numbers: dict[str, int] = {}
    texts: dict[str, str] = {}
    pools: dict[str, PoolValues] = {}
    type: str = ""
    # Whether the Numenera game system wrote it, rather than the Cypher System.
    is_numenera: bool = False
    skills: dict[str, int] = {}
    skill_ids: dict[str, str] = {}
    # The first spelling of each skill, by normalized name. Used only during parsing.
    skill_names: dict[str, str] = Field(default={}, exclude=True)
    # The match keys of its tags and recursions. Used only during parsing.
    tags: set[str] = Field(default_factory=set, exclude=True)
    items: list[ActorItem] = []
    stock: dict[str, int] = {}
    export_stamp: ExportStamp | None = None
    unreadable_materials: list[str] = []
    modifications: list[str] = []
    # Public text that has no field of its own, or is too long for it.
    remarks: list[str] = []
    secrets: list[str] = []
    notes: list[str] = []
    left_out: dict[str, list[str]] = {}

    @property
    def remarks_field(self) -> str:
        """The name of the text field to which `remarks` are appended."""
        return "overview" if self.kind == "community" else "notes"

    def get_text(self, name: str) -> str:
        """Return the text of the field `name`, with `remarks` appended if it is `remarks_field`."""
        remarks = dict.fromkeys(self.remarks) if name == self.remarks_field else {}
        return "\n\n".join(filter(None, [self.texts.get(name, ""), *remarks]))

    def record_omission(self, reason: str, name: str) -> None:
        """Record that `name` is not imported because of `reason`, for the preview to list."""
        self.left_out.setdefault(reason, []).append(name)


class ActorBatch(BaseModel):
    actors: list[Actor] = []
    left_out: list[str] = []
