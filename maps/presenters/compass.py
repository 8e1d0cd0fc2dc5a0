"""Presents the abstract layout: districts and their structures, by compass direction."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import get_sort_key
from communities.models import Community, Structure
from maps.models import District, Placement
from maps.rules.layout import Direction


@dataclass(frozen=True)
class Compass:
    quarters: dict[Direction, list[tuple[District, list[Structure]]]]
    # Structures that are in no district visible to the viewer.
    elsewhere: list[Structure]

    @property
    def is_blank(self) -> bool:
        """Whether the viewer can see no district."""
        return not any(self.quarters.values())


def build_compass(game: Game, community: Community) -> Compass:
    """Group the community's visible districts, with their structures, by direction."""
    rows = sorted(game.list_visible(District, community=community), key=lambda row: get_sort_key(row.name))
    districts = {district.pk: district for district in rows}
    district_ids = {
        row.structure_id: row.district_id for row in game.all(Placement) if row.district_id in districts
    }
    structures_by_district: dict[UUID | None, list[Structure]] = defaultdict(list)
    for structure in game.list_visible(Structure, community=community):
        structures_by_district[district_ids.get(structure.pk)].append(structure)
    quarters = {
        direction: [
            (row, structures_by_district[key]) for key, row in districts.items() if row.direction == direction
        ]
        for direction in Direction
    }
    return Compass(quarters, structures_by_district[None])
