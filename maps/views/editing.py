"""Views that change a community's layout."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request, limit_upload
from campaigns.models import DESTINY, Row
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
)
from communities.models import Community, Structure
from maps.forms import DistrictForm, LayoutForm, MoveForm, PictureForm, PlacementForm, ShapeForm
from maps.models import District, Shape
from maps.rules.units import MAX_COORDINATE
from maps.services import layouts, pictures, sites

gm, member = require_gm_access(DESTINY), require_member_access(DESTINY)


def _get_map_url(game: Game, community: Community, selected: Row | None = None) -> str:
    return build_campaign_url(game, "maps:map", community) + (f"?selected={selected.pk}" if selected else "")


@gm
def edit_layout(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Edit a community's map settings: style, scale, units, notes and permissions."""
    layout = layouts.get_layout_or_404(game, game.get_visible_or_404(Community, pk))
    form, success_url = (
        LayoutForm(get_post_data(request), game=game, instance=layout),
        _get_map_url(game, layout.community),
    )
    return process_form_page(
        request,
        game,
        form,
        lambda: f"Changed {form.save()}",
        title="Layout and scale",
        success_url=success_url,
    )


@gm
@limit_upload(pictures.MAX_MEGABYTES * 1_000_000)
def edit_picture(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Upload, position or remove the map's background picture."""
    layout = layouts.get_layout_or_404(game, game.get_visible_or_404(Community, pk))
    success_url = _get_map_url(game, layout.community)
    if "remove" in request.POST:
        layout.picture_id = None
        return commit_and_redirect(
            request, game, f"Removed the picture from {layout}", success_url=success_url
        )
    form = PictureForm(get_post_data(request), request.FILES or None, game=game, instance=layout)
    return process_form_page(
        request,
        game,
        form,
        lambda: f"Set the picture under {form.save()}",
        title="Picture under the map",
        intro="Say how wide a stretch of land it shows, so that fields are drawn to its scale.",
        success_url=success_url,
        removable=layout.picture_id is not None,
    )


@member
def create_district(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return _edit_map_row(
        request, game, DistrictForm, District(community=game.get_visible_or_404(Community, pk))
    )


@member
def edit_district(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return _edit_map_row(request, game, DistrictForm, game.get_visible_or_404(District, pk))


@member
def create_shape(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return _edit_map_row(request, game, ShapeForm, Shape(community=game.get_visible_or_404(Community, pk)))


@member
def edit_shape(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return _edit_map_row(request, game, ShapeForm, game.get_visible_or_404(Shape, pk))


def _edit_map_row(
    request: Request, game: Game, form: type[DistrictForm | ShapeForm], row: District | Shape
) -> HttpResponse:
    """Process the form of a district or a shape, if the viewer may edit the layout."""
    layouts.require_editable_layout(game, row.community)
    return process_row_form(request, game, form, row, success_url=_get_map_url(game, row.community, row))  # type: ignore[misc]


@member
@require_POST
def draw_shape(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Add a shape that was drawn on the map, without leaving the page."""
    layout = layouts.require_editable_layout(game, game.get_visible_or_404(Community, pk))
    form = ShapeForm(request.POST, game=game, instance=Shape(community=layout.community))
    if not form.is_valid():
        raise RuleViolationError(" ".join(str(errors[0]) for errors in form.errors.values()))
    return commit_and_redirect(request, game, f"Drew {form.save()}")


@member
def edit_placement(request: Request, game: Game, pk: UUID) -> HttpResponse:
    structure = _get_movable_structure(game, pk)
    form = PlacementForm(get_post_data(request), game=game, instance=layouts.get_placement(game, structure))
    success_url = _get_map_url(game, structure.community, structure)
    return process_form_page(
        request,
        game,
        form,
        lambda: f"Set {form.save()}",
        title=f"Where {structure} stands",
        success_url=success_url,
    )


@member
@require_POST
def move_structure(request: Request, game: Game, pk: UUID) -> HttpResponse:
    structure, target = _get_movable_structure(game, pk), _parse_drag_target(request)
    verb = "Moved" if layouts.get_placement(game, structure).position else "Placed"
    sites.move_structure(game, structure, target["x"], target["y"])
    return commit_and_redirect(request, game, f"{verb} {structure}")


@member
@require_POST
def move_corner(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Move one point of a shape to the position that it was dragged to."""
    moved = game.get_visible_or_404(Shape, pk)
    layouts.require_editable_layout(game, moved.community)
    target = _parse_drag_target(request)
    if target["corner"] not in range(len(moved.points)):
        raise RuleViolationError("That corner is no longer there.")
    # A closed line repeats its first point, so move every point equal to the dragged one.
    old = moved.points[target["corner"]]
    moved.points = [[target["x"], target["y"]] if point == old else point for point in moved.points]
    return commit_and_redirect(request, game, f"Reshaped {moved}")


@member
@require_POST
def move_to_safe_site(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Move a structure to the nearest position that is clear of other reactive fields."""
    return commit_and_redirect(
        request, game, sites.move_structure_to_safe_site(game, _get_movable_structure(game, pk))
    )


@gm
@require_POST
def set_exemption(request: Request, game: Game, pk: UUID, other: UUID) -> HttpResponse:
    """Make two structures ignore each other's reactive fields, or end that exemption."""
    pair = game.get_visible_or_404(Structure, pk), game.get_visible_or_404(Structure, other)
    return commit_and_redirect(request, game, sites.set_exempt(game, *pair, exempt="end" not in request.POST))


def _get_movable_structure(game: Game, pk: UUID) -> Structure:
    """Return the visible structure `pk`, if the viewer may edit its community's layout."""
    structure = game.get_visible_or_404(Structure, pk)
    layouts.require_editable_layout(game, structure.community)
    return structure


def _parse_drag_target(request: Request) -> dict[str, int]:
    """Return the posted `x`, `y` and `corner` index, or raise RuleViolationError."""
    form = MoveForm(request.POST)
    if not form.is_valid():
        raise RuleViolationError(f"That is off the map, which ends {MAX_COORDINATE:,} feet from its middle.")
    return form.cleaned_data
