"""Places structures on a map, and computes the interference from their reactive fields.

Lengths are in feet.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from communities.models import Community, Structure
from communities.rules.structures import Condition
from maps.models import Exemption, Placement
from maps.rules import reactive_fields
from maps.rules.reactive_fields import FieldSource, Position
from maps.rules.structure_kinds import MAP_TRAITS
from maps.rules.units import MAX_COORDINATE, LengthUnit
from maps.services.layouts import get_layout, get_placement


@dataclass(frozen=True)
class ConstructionSite:
    """An unfinished project on the map, which is drawn in outline."""

    id: UUID
    name: str
    position: Position
    source: FieldSource | None
    # IDs of the structures and construction sites whose fields it ignores.
    exempt_ids: frozenset[UUID]
    # It is secret only with its whole community.
    is_secret = False

    @property
    def radius(self) -> float:
        """The radius of its reactive field in feet, or 0 if it has none."""
        return self.source.radius if self.source else 0

    def __str__(self) -> str:
        return f"{self.name} (being built)"


CONSTRUCTION_SITE_PROVIDERS = Registry[Callable[[Game, Community], Iterable[ConstructionSite]]]()


@dataclass(frozen=True)
class Hindrance:
    cause: Structure | ConstructionSite
    steps: int
    distance: float
    needed: float
    unit: LengthUnit

    @property
    def text(self) -> str:
        """A line with its cause, the actual and required distances, and its steps."""
        away, needed = self.unit.format_length(self.distance), self.unit.format_length(self.needed)
        return f"{self.cause} is {away} away and needs {needed}: {format_count(self.steps, 'step')}"


@dataclass(frozen=True)
class Interference:
    hindrances: tuple[Hindrance, ...]

    @property
    def steps(self) -> int:
        """The total number of difficulty steps that its hindrances add."""
        return sum(hindrance.steps for hindrance in self.hindrances)


def get_length_unit(game: Game, community: Community) -> LengthUnit:
    return get_layout(game, community).unit


def _has_map(game: Game, community: Community, *, secrets: bool) -> bool:
    """Return whether the community has a scale map. Unless `secrets`, it must be visible."""
    layout = get_layout(game, community)
    return layout.is_mapped and (secrets or game.can_see(layout))


def list_construction_sites(game: Game, community: Community) -> list[ConstructionSite]:
    return [
        construction
        for provider in CONSTRUCTION_SITE_PROVIDERS.list_enabled(game)
        for construction in provider(game, community)
    ]


def list_placed_structures(
    game: Game, community: Community, *, secrets: bool = False
) -> list[tuple[Structure, Placement]]:
    """Return (structure, placement) for each structure on the map, oldest first."""
    if not _has_map(game, community, secrets=secrets):
        return []
    # Index by ID: a map can hold hundreds of placements, and following each foreign key is slow.
    placements = {row.structure_id: row for row in game.all(Placement) if row.x is not None}
    structures = (game.where if secrets else game.list_visible)(Structure, community=community)
    return [(structure, row) for structure in structures if (row := placements.get(structure.id))]


def get_field_source(game: Game, structure: Structure, placement: Placement) -> FieldSource | None:
    """Return the field source, or None if `structure` is commonplace, destroyed, unplaced or in use."""
    traits = MAP_TRAITS[structure.kind]
    reacts = traits.emits_field or (traits.can_park and placement.parked)
    if not reacts or structure.condition == Condition.DESTROYED or (position := placement.position) is None:
        return None
    field_radius = reactive_fields.compute_field_radius(
        structure.level, structure.size, rod=placement.rod, get_rule_value=game.get_rule_value
    )
    return FieldSource(position, field_radius, vehicle=traits.can_park)


def compute_interference(
    game: Game,
    community: Community,
    x: int,
    y: int,
    height: int,
    level: int,
    size: int,
    *,
    rod: bool = False,
    vehicle: bool = False,
    exempt: Collection[UUID] = (),
    secrets: bool = False,
) -> Interference:
    """Return the hindrances to building at (`x`, `y`, `height`).

    `secrets` includes those hidden from the viewer.
    """
    new = FieldSource(
        Position(x, y, height),
        reactive_fields.compute_field_radius(level, size, rod=rod, get_rule_value=game.get_rule_value),
        vehicle,
    )
    length_unit = get_length_unit(game, community)
    hindrances = [
        Hindrance(cause, overlap.steps, overlap.distance, overlap.needed, length_unit)
        for cause, other in _list_field_sources(game, community, exempt, secrets=secrets)
        if (overlap := reactive_fields.compute_overlap(new, other, game.get_rule_value)) and overlap.steps
    ]
    return Interference(tuple(hindrances))


def find_nearest_safe_site(
    game: Game,
    community: Community,
    x: int,
    y: int,
    height: int,
    level: int,
    size: int,
    *,
    rod: bool = False,
    vehicle: bool = False,
    exempt: Collection[UUID] = (),
) -> Position:
    """Return the nearest position that is clear of every field visible to the viewer."""
    new = FieldSource(
        Position(x, y, height),
        reactive_fields.compute_field_radius(level, size, rod=rod, get_rule_value=game.get_rule_value),
        vehicle,
    )
    return reactive_fields.find_nearest_safe_position(
        new, (other for _, other in _list_field_sources(game, community, exempt))
    )


def place_structure(
    game: Game, structure: Structure, x: int, y: int, height: int = 0, *, rod: bool = False
) -> Placement:
    """Set the map position, `height` and scalar boson `rod` flag of `structure`."""
    placement = move_structure(game, structure, x, y)
    placement.height, placement.rod = height, rod
    return placement


def check_on_map(game: Game, community: Community, x: int, y: int) -> None:
    """Raise RuleViolationError if (`x`, `y`) is beyond `MAX_COORDINATE`."""
    if max(abs(x), abs(y)) > MAX_COORDINATE:
        limit = get_length_unit(game, community).format_length(MAX_COORDINATE)
        raise RuleViolationError(f"That is off the map, which ends {limit} from its middle.")


def move_structure(game: Game, structure: Structure, x: int, y: int) -> Placement:
    check_on_map(game, structure.community, x, y)
    placement = get_placement(game, structure)
    placement.x, placement.y = x, y
    return placement if placement.serial else game.add(placement)


def move_structure_to_safe_site(game: Game, structure: Structure) -> str:
    """Move `structure` to the nearest position clear of other fields. Return a summary."""
    start = get_field_source(game, structure, get_placement(game, structure))
    if start is None:
        raise RuleViolationError(f"{structure} has no reactive field on the map.")
    ignored = {structure.pk, *(key for row in list_exemptions(game, structure) for key in row.pair)}
    ignored |= {
        construction.id
        for construction in list_construction_sites(game, structure.community)
        if structure.pk in construction.exempt_ids
    }
    site = reactive_fields.find_nearest_safe_position(
        start, (other for _, other in _list_field_sources(game, structure.community, ignored))
    )
    if site == start.position:
        raise RuleViolationError(f"{structure} is clear of every field already.")
    move_structure(game, structure, site.x, site.y)
    return f"Moved {structure} to the nearest safe site"


def list_exemptions(game: Game, structure: Structure) -> list[Exemption]:
    """Return the visible pairs in which `structure` and another ignore each other's field."""
    return [row for row in game.list_visible(Exemption) if structure.pk in row.pair]


def set_exempt(game: Game, structure: Structure, other: Structure, *, exempt: bool) -> str:
    """Set whether two structures ignore each other's reactive fields. Return a summary."""
    if structure is other or structure.community_id != other.community_id:
        raise RuleViolationError("An exempt pair is two structures of one community.")
    for row in list_exemptions(game, structure):
        if other.pk in row.pair:
            game.remove(row)
    if not exempt:
        return f"{structure} and {other} react to each other again"
    game.add(Exemption(first=structure, second=other))
    return f"{structure} and {other} now ignore each other’s fields"


def _list_field_sources(
    game: Game, community: Community, exempt: Collection[UUID], *, secrets: bool = False
) -> list[tuple[Structure | ConstructionSite, FieldSource]]:
    """Return (cause, source) for structures and unfinished installations whose IDs are not in `exempt`."""
    if not _has_map(game, community, secrets=secrets):
        return []
    rows = list_placed_structures(game, community, secrets=secrets)
    sources: list[tuple[Structure | ConstructionSite, FieldSource]] = [
        *(
            (structure, field_source)
            for structure, row in rows
            if (field_source := get_field_source(game, structure, row))
        ),
        *(
            (construction, FieldSource(construction.position, construction.radius))
            for construction in list_construction_sites(game, community)
            if construction.radius
        ),
    ]
    return [(cause, field_source) for cause, field_source in sources if cause.id not in exempt]
