"""The markup of − and + controls, for `static/steppers.js`."""

from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaigns.models.fields import MAX_AMOUNT
from campaigns.rules import text_formatting
from campaigns.templatetags.aldeia import icon, render_hidden_fields
from campaigns.web.shortcuts import build_campaign_url

register = template.Library()

BUTTON = '<button class="icon-only" data-direction="{}" formaction="{}">{}<span>{}</span></button>'
AMOUNT_INPUT = (
    '<input type="number" name="amount" min="1" max="{}" placeholder="1" inputmode="numeric" '
    'autocomplete="off" aria-label="Amount of {}">'
)


def _get_counter_id(*parts: Any) -> str:
    """Return the identifier that pairs a stepper's form with the number that it changes."""
    return ":".join(str(getattr(part, "pk", part)) for part in parts)


@register.simple_tag
def stepper_value(
    value: int, *id_parts: Any, minimum: int = 0, maximum: int = MAX_AMOUNT, signed: bool = False
) -> SafeString:
    """Render the number that a stepper changes.

    `id_parts` are that stepper's URL arguments and hidden values.
    """
    return format_html(
        '<span data-counter="{}" data-value="{}" data-min="{}" data-max="{}"{}>{}</span>',
        _get_counter_id(*id_parts),
        value,
        minimum,
        maximum,
        " data-signed" if signed else "",
        text_formatting.format_signed(value) if signed or value < 0 else value,
    )


@register.simple_tag(takes_context=True)
def stepper(
    context: Context,
    down_route: str,
    up_route: str,
    *arguments: Any,
    up: str,
    down: str = "",
    unit: str = "",
    **fields: Any,
) -> SafeString:
    """Render a form with − and + buttons, labelled `down` and `up`, that post to the two routes.

    An empty `down_route` omits the first button, and `unit` adds an amount input. Any other keyword argument
    is a hidden field. Both routes must call `characters.steppers.apply_steps`.
    """
    game = context["game"]
    up_url = build_campaign_url(game, up_route, *arguments)
    controls = [format_html(BUTTON, 1, up_url, icon("plus"), up)]
    if unit:
        controls.insert(0, format_html(AMOUNT_INPUT, MAX_AMOUNT, unit))
    if down_route:
        controls.insert(
            0, format_html(BUTTON, -1, build_campaign_url(game, down_route, *arguments), icon("minus"), down)
        )
    # The disabled default button stops Enter in the input from choosing a direction.
    return format_html(
        '<form class="action" method="post" action="{}" data-stepper="{}">{}'
        "<button disabled hidden></button>{}</form>",
        up_url,
        _get_counter_id(*arguments, *fields.values()),
        render_hidden_fields(context, fields),
        format_html_join("", "{}", zip(controls)),
    )
