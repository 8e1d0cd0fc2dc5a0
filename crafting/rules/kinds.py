"""The catalogue of craftable product kinds: what each becomes, and how it affects difficulty."""

from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.house_rules import HouseRule, Origin
from communities.rules.structures import Kind as StructureKind


@dataclass(frozen=True)
class KindDefinition:
    icon: str
    is_numenera: bool = True
    # The `Item.Kind` value of a product that goes on a character's sheet.
    item_kind: str = "gear"
    # The kind of a product that stands on a map. None for a commonplace structure, whose plan decides it.
    structure_kind: StructureKind | None = None
    # Whether the product is always a structure, and so needs a community.
    joins_community: bool = False
    # Whether the product is a structure if it has a position, and an item if not.
    can_park: bool = False
    emits_field: bool = False
    is_automaton: bool = False
    has_mind: bool = False

    @property
    def is_placeable(self) -> bool:
        """Whether the product can have a position on a community's map."""
        return self.joins_community or self.can_park

    @property
    def is_reactive(self) -> bool:
        """Whether reactive fields hinder building the product."""
        return self.emits_field or self.can_park

    def get_structure_kind(self, *, defensive: bool) -> StructureKind:
        return self.structure_kind or (StructureKind.DEFENSIVE if defensive else StructureKind.CIVIC)


class Kind(StrEnum):
    INSTALLATION = auto()
    COMMONPLACE_STRUCTURE = auto()
    CYPHER = auto()
    ARTIFACT = auto()
    VEHICLE = auto()
    LIMITED_AUTOMATON = auto()
    TRUE_AUTOMATON = auto()
    COMMONPLACE_OBJECT = auto()

    @classmethod
    def from_structure_kind(cls, structure_kind: str) -> Kind:
        matches = (kind for kind in cls if kind.definition.structure_kind == structure_kind)
        return next(matches, cls.COMMONPLACE_STRUCTURE)

    @classmethod
    def from_item_kind(cls, item_kind: str) -> Kind:
        """Return the kind assumed for an item that has no plan."""
        kinds = {"cypher": cls.CYPHER, "oddity": cls.CYPHER, "artifact": cls.ARTIFACT}
        return kinds.get(item_kind, cls.COMMONPLACE_OBJECT)

    @property
    def definition(self) -> KindDefinition:
        """The `KindDefinition` that holds this kind's properties."""
        return DEFINITIONS[self]

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def icon(self) -> str:
        return self.definition.icon

    @property
    def is_numenera(self) -> bool:
        return self.definition.is_numenera


DEFINITIONS = {
    Kind.INSTALLATION: KindDefinition(
        "zap", structure_kind=StructureKind.INSTALLATION, joins_community=True, emits_field=True
    ),
    Kind.COMMONPLACE_STRUCTURE: KindDefinition("castle", is_numenera=False, joins_community=True),
    Kind.CYPHER: KindDefinition("sparkles", item_kind="cypher"),
    Kind.ARTIFACT: KindDefinition("gem", item_kind="artifact"),
    Kind.VEHICLE: KindDefinition("wind", structure_kind=StructureKind.VEHICLE, can_park=True),
    Kind.LIMITED_AUTOMATON: KindDefinition("cog", is_automaton=True),
    Kind.TRUE_AUTOMATON: KindDefinition("bot", is_automaton=True, has_mind=True),
    Kind.COMMONPLACE_OBJECT: KindDefinition("anvil", is_numenera=False),
}

DIFFICULTY_MODIFIERS = {
    kind: HouseRule(
        f"craft_steps_{kind}", f"{kind.label}: steps above its level", steps, origin, low=0, high=10
    )
    for kind, steps, origin in [
        (Kind.COMMONPLACE_OBJECT, 0, Origin.BOOK),
        (Kind.COMMONPLACE_STRUCTURE, 0, Origin.BOOK),
        (Kind.CYPHER, 1, Origin.BOOK),
        (Kind.INSTALLATION, 2, Origin.BOOK),
        (Kind.LIMITED_AUTOMATON, 2, Origin.REPORTED),
        (Kind.ARTIFACT, 3, Origin.REPORTED),
        (Kind.VEHICLE, 3, Origin.REPORTED),
        (Kind.TRUE_AUTOMATON, 4, Origin.REPORTED),
    ]
}
