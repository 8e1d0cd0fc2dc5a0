"""How each kind of structure is drawn on a map, and how it takes part in reactive fields."""

from dataclasses import dataclass

from communities.rules.structures import Kind


@dataclass(frozen=True)
class MapTraits:
    css_class: str
    icon: str
    # The footprint's corner radius is its size divided by this, so 2 draws a circle.
    corner_divisor: int = 10
    emits_field: bool = False
    # Whether the structure interferes with fields while it is parked.
    can_park: bool = False


MAP_TRAITS: dict[str, MapTraits] = {
    Kind.CIVIC: MapTraits("building", "house"),
    Kind.DEFENSIVE: MapTraits("building", "castle"),
    Kind.INSTALLATION: MapTraits("installation", "zap", corner_divisor=2, emits_field=True),
    Kind.VEHICLE: MapTraits("vehicle", "wind", can_park=True),
}
