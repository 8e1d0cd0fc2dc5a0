"""Template tags that draw a map's markers and overlaps, and format its lengths."""

from html import escape
from typing import Any

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils.safestring import SafeString

from campaigns.rules.text_formatting import format_count
from campaigns.web.shortcuts import build_campaign_url
from communities.models import Community, Structure
from communities.rules.structures import Condition
from maps.models import Layout
from maps.presenters.chart import FieldOverlap, MapChart, Marker
from maps.rules.structure_kinds import MAP_TRAITS
from maps.services import layouts

register = template.Library()


@register.filter
def format_length(feet: float, layout: Layout) -> str:
    return layout.unit.format_length(feet)


@register.inclusion_tag("maps/picker.html", takes_context=True)
def render_site_picker(
    context: Context, community: Community, x_input: str, y_input: str, radius: float
) -> dict[str, Any]:
    """Render a map on which a click fills in the inputs with the IDs `x_input` and `y_input`."""
    game = context["game"]
    layout = layouts.get_layout(game, community)
    if not (layout.is_mapped and game.can_see(layout)):
        return {}
    picker = {"x": x_input, "y": y_input, "radius": radius}
    picture_url = build_campaign_url(game, "maps:picture", community)
    return {"layout": layout, "chart": MapChart(game, layout), "picture_url": picture_url, "picker": picker}


# These elements occur by the hundred, and a template renders them ten times slower. Names are the only user
# input and are escaped; all other values are numbers and keys.


@register.simple_tag(takes_context=True)
def render_markers(context: Context, chart: MapChart) -> SafeString:
    """Render the SVG element of each structure on `chart`."""
    sprite, scale = escape(static("icons.svg")), str(chart.feet_per_pixel)
    selected, focusable = context.get("selected"), "selected" in context
    elements = (
        _render_marker(marker, sprite, scale, selected=marker is selected, focusable=focusable)
        for marker in chart.markers
    )
    return SafeString("".join(elements))


@register.simple_tag
def render_overlap_lines(clashes: list[FieldOverlap]) -> SafeString:
    """Render an SVG line between the two sites of each reactive field overlap."""
    ends = ((clash.older.position, clash.newer.position) for clash in clashes)
    return SafeString("".join(f'<path d="M{a.x},{a.y} {b.x},{b.y}"/>' for a, b in ends))


@register.simple_tag
def render_overlap_labels(clashes: list[FieldOverlap], scale: float) -> SafeString:
    """Render an SVG label with the steps of hindrance at the midpoint of each overlap."""
    elements = (
        f'<g class="steps" transform="translate({x} {y})"><g class="pin" transform="scale({scale})">'
        f'<rect x="-13" y="-9" width="26" height="18" rx="9"/><text y="4">+{steps}</text></g></g>'
        for (x, y), steps in ((clash.middle, clash.overlap.steps) for clash in clashes)
    )
    return SafeString("".join(elements))


@register.simple_tag(takes_context=True)
def render_structure_chips(context: Context, structures: list[Structure]) -> SafeString:
    """Render a badge for each structure, linked to its placement form if the viewer may edit the map."""
    url_prefix = escape(context["sites_url"]) if context.get("may_draw") else ""
    elements = "".join(_render_chip(structure, url_prefix) for structure in structures)
    return SafeString(elements and f'<ul class="standing">{elements}</ul>')


def _render_chip(structure: Structure, url_prefix: str) -> str:
    """Return a list item with the structure's name as a badge, linked if `url_prefix` is set."""
    name = escape(structure.name)
    if not url_prefix:
        return f'<li><span class="badge">{name}</span></li>'
    classes = "badge secret" if structure.secret else "badge"
    return f'<li><a class="{classes}" href="{url_prefix}{structure.id}/">{name}</a></li>'


def _render_marker(marker: Marker, sprite: str, scale: str, *, selected: bool, focusable: bool) -> str:
    structure, (x, y, _) = marker.structure, marker.position
    key, size, traits = str(structure.id), structure.size, MAP_TRAITS[structure.kind]
    classes = traits.css_class
    classes += " clashing" * bool(marker.clashes) + " selected" * selected + " secret" * marker.secret
    classes += " wrecked" * (structure.condition == Condition.DESTROYED)
    control = (
        f' tabindex="0" role="button" aria-label="{escape(_get_accessible_label(marker))}"'
        if focusable
        else ""
    )
    field_circle = f'<circle class="reach" r="{radius:g}"/>' if (radius := marker.radius) else ""
    half, corner = size / 2, size / traits.corner_divisor
    return (
        f'<g id="at-{key}" class="marker {classes}" data-key="{key}" '
        f'transform="translate({x} {y})"{control}>{field_circle}'
        f'<rect class="footprint" x="-{half}" y="-{half}" width="{size}" height="{size}" rx="{corner}"/>'
        f'<g class="pin" transform="scale({scale})"><circle r="12"/>'
        f'<use href="{sprite}#{traits.icon}" x="-7" y="-7" width="14" height="14"/>'
        f'<text y="27">{escape(structure.name)}</text></g></g>'
    )


def _get_accessible_label(marker: Marker) -> str:
    overlaps = f", {format_count(len(marker.clashes), 'overlap')}" if marker.clashes else ""
    return f"{marker.structure}{overlaps}"
