"""Renders the options of a <select> without the template engine.

Django includes two templates per option. That takes the schedule page, with its 568 options, from 7 ms to 25
ms.
"""

from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString

register = template.Library()


@register.filter("options")
def render_options(groups: list[tuple[str | None, list[dict[str, Any]], int]]) -> SafeString:
    """Render `widget.optgroups` as escaped <option> and <optgroup> elements."""
    return SafeString("".join(_render_option_group(label, members) for label, members, _ in groups))


def _render_option_group(label: str | None, members: list[dict[str, Any]]) -> str:
    markup = "".join(
        f'<option value="{escape(str(option["value"]))}"{" selected" * option["selected"]}>'
        f"{escape(str(option['label']))}</option>"
        for option in members
    )
    return f'<optgroup label="{escape(str(label))}">{markup}</optgroup>' if label else markup
