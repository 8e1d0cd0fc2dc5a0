"""Template tags that paginate a list within a page."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.core.paginator import Page, Paginator
from django.template import Context

register = template.Library()


@register.simple_tag(takes_context=True)
def paginate_rows(context: Context, rows: Sequence[Any], name: str, size: int) -> Page[Any]:
    """Return the page of `rows` that the query parameter `name` selects.

    One template can paginate several lists.
    """
    return Paginator(rows, size, orphans=size // 4).get_page(context["request"].GET.get(name))


@register.inclusion_tag("parts/section_pagination.html", takes_context=True)
def render_pagination(context: Context, part: Page[Any], name: str) -> dict[str, Any]:
    """Render the links to the previous and next pages. They scroll to the element whose id is `name`."""
    return {
        "request": context["request"],
        "part": part,
        "name": name,
        "previous": {name: part.number - 1},
        "next": {name: part.number + 1},
    }
