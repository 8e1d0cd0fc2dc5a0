"""Describes how removing a row affects the map."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler
from campaigns.rules.text_formatting import format_list
from maps.models import District, Exemption, Placement

UNLISTED_MODELS.update((Exemption, Placement))


@register_removal_handler(District)
def describe_district_removal(game: Game, district: District) -> Iterator[str]:
    if placements := game.list_visible(Placement, district=district):
        yield f"No district will hold {format_list(str(row.structure) for row in placements)}."
