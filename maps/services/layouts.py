"""A community's layout, and who may see and change it."""

from django.core.exceptions import PermissionDenied
from django.http import Http404

from campaigns.persistence.game import Game
from communities.models import Community, Standing, Structure
from maps.models import District, Layout, Placement, Shape


def get_layout(game: Game, community: Community) -> Layout:
    """Return the community's layout, or an unsaved default."""
    return game.first(Layout, community=community) or Layout(community=community)


def get_placement(game: Game, structure: Structure) -> Placement:
    """Return the structure's placement, or an unsaved default."""
    return game.first(Placement, structure=structure) or Placement(structure=structure)


def get_layout_or_404(game: Game, community: Community) -> Layout:
    layout = get_layout(game, community)
    if not game.can_see(layout):
        raise Http404
    return layout


def list_visible_layouts(game: Game) -> list[Layout]:
    """Return the layouts that the viewer may see, those of fostered communities first."""
    communities = sorted(
        game.list_visible(Community), key=lambda community: community.standing != Standing.FOSTERED
    )
    return [layout for community in communities if game.can_see(layout := get_layout(game, community))]


def has_content(game: Game, layout: Layout) -> bool:
    """Return whether `layout` has anything that the viewer may see."""
    community = layout.community
    if layout.notes or (layout.is_abstract and game.list_visible(District, community=community)):
        return True
    placed = (
        row for row in game.list_visible(Placement) if row.position and row.structure.community is community
    )
    return layout.is_mapped and bool(
        layout.picture_id or game.list_visible(Shape, community=community) or any(placed)
    )


def may_edit_layout(game: Game, layout: Layout) -> bool:
    return game.is_gm or (layout.players_draw and game.member is not None)


def require_editable_layout(game: Game, community: Community) -> Layout:
    """Return the layout, or raise Http404 if hidden and PermissionDenied if read-only."""
    layout = get_layout_or_404(game, community)
    if not may_edit_layout(game, layout):
        raise PermissionDenied("Only a GM can change this map.")
    return layout
