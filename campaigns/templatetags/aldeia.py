"""The template tags and filters that are built into every template."""

from functools import cache, lru_cache
from typing import Any

import segno
from django import forms, template
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from accounts.site_url import build_absolute_url
from campaigns.persistence.game import Game
from campaigns.registry import MENU, MenuItem
from campaigns.rules import text_formatting
from campaigns.web.panel_registry import PANEL_REGISTRIES
from campaigns.web.shortcuts import build_campaign_url

register = template.Library()
register.filter("signed", text_formatting.format_signed)
register.filter("counted", text_formatting.format_count)
register.filter("absolute", build_absolute_url)

# Raw HTML is escaped, and images are disabled because they would load from other hosts.
MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(["image", "heading", "lheading"])
MAX_TABS = 4
IN_PLACE_ATTRIBUTES = mark_safe(
    'hx-target="#main" hx-select="#main" hx-swap="outerMorph" hx-select-oob="#toasts"'
)


@register.simple_tag(takes_context=True)
def campaign_url(context: Context, name: str, *arguments: Any) -> str:
    """Reverse the route `name` within the current campaign. `arguments` may be rows or keys."""
    return build_campaign_url(context["game"], name, *arguments)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """Render the SVG icon `name` from the sprite sheet."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag
def in_place_attributes() -> SafeString:
    """Return the htmx attributes with which a form morphs the page, keeping scroll, focus and open panels."""
    return IN_PLACE_ATTRIBUTES


def render_hidden_fields(context: Context, fields: dict[str, Any]) -> SafeString:
    """Return `fields` and the CSRF token as hidden inputs."""
    if "csrf" not in context.render_context:
        context.render_context["csrf"] = str(context["csrf_token"])
    fields = fields | {"csrfmiddlewaretoken": context.render_context["csrf"]}
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


@register.simple_tag(takes_context=True)
def action_button(context: Context, label: str, name: str, *arguments: Any, **options: Any) -> SafeString:
    """Render a one-button form that posts to the route `name` and updates the page in place.

    `options` may hold `icon` and `style` (CSS classes); any other option becomes a hidden field.
    """
    symbol, style = options.pop("icon", ""), options.pop("style", "")
    return format_html(
        '<form class="action" method="post" action="{0}" hx-post="{0}" {1}>{2}'
        '<button class="{3}">{4}<span>{5}</span></button></form>',
        build_campaign_url(context["game"], name, *arguments),
        IN_PLACE_ATTRIBUTES,
        render_hidden_fields(context, options),
        style,
        icon(symbol) if symbol else "",
        label,
    )


@register.simple_tag(takes_context=True)
def render_panels(context: Context, page: str, *subject: Any) -> SafeString:
    """Render the panels registered for `page`, in a main column and an aside."""
    game = context.get("game")
    columns: dict[bool, list[str]] = {False: [], True: []}
    for panel in PANEL_REGISTRIES[page].list_enabled(game) if game else PANEL_REGISTRIES[page]:
        if (panel_context := panel.build_context(game, *subject)) is not None and context.template:
            with context.push(panel_context):
                columns[panel.aside].append(
                    context.template.engine.get_template(panel.template).render(context)
                )
    stacks = [(mark_safe("".join(column)),) for column in columns.values() if column]
    return format_html(
        '<div class="columns">{}</div>', format_html_join("", '<div class="stack">{}</div>', stacks)
    )


@register.simple_tag(takes_context=True)
def build_menu(context: Context) -> dict[str, SafeString]:
    """Return the HTML of the viewer's menu links, under "all" and, for a phone's bottom bar, "tabs"."""
    game, path = context["game"], context["request"].path
    items = [item for item in MENU.list_enabled(game) if game.is_gm or not item.gm_only]
    urls = {item: build_campaign_url(game, item.url_name) for item in items}
    current_url = max(
        (item_url for item_url in urls.values() if path.startswith(item_url)), key=len, default=""
    )
    links = {
        item: _render_menu_link(item, item_url, current=item_url == current_url)
        for item, item_url in urls.items()
    }
    tabs = [links[item] for item in items if item.tab][:MAX_TABS]
    return {"all": mark_safe("".join(links.values())), "tabs": mark_safe("".join(tabs))}


@lru_cache(maxsize=10_000)
def _render_menu_link(item: MenuItem, item_url: str, *, current: bool) -> SafeString:
    aria_current = mark_safe(' aria-current="page"' if current else "")
    return format_html('<a href="{}"{}>{}{}</a>', item_url, aria_current, icon(item.icon), item.label)


@register.simple_tag
def progress_bar(value: int, maximum: int, style: str = "") -> SafeString:
    """Render a decorative SVG bar that shows `value` out of `maximum`. It is hidden from screen readers."""
    percentage = round(100 * min(value, maximum) / maximum, 1) if maximum > 0 else 0
    return format_html(
        '<svg class="meter {}" aria-hidden="true"><rect class="track" width="100%" height="100%" rx="5"/>'
        '<rect class="fill" width="{}%" height="100%" rx="5"/></svg>',
        f"{style} low" if style and percentage <= 34 else style,
        percentage,
    )


@register.simple_tag
def progress_ring(value: float, maximum: float, symbol: str) -> SafeString:
    """Render an SVG ring that shows `value` out of `maximum`, around the icon `symbol`."""
    return format_html(
        '<span class="ring"><svg viewBox="0 0 44 44" aria-hidden="true">'
        '<circle class="track" cx="22" cy="22" r="19"/>'
        '<circle class="fill" cx="22" cy="22" r="19" pathLength="100" stroke-dasharray="{} 100"/>'
        "</svg>{}</span>",
        round(100 * value / maximum) if maximum else 0,
        icon(symbol),
    )


@register.simple_tag
@lru_cache(maxsize=256)
def qr_code(url: str) -> SafeString:
    """Render `url` as an inline SVG QR code."""
    code = segno.make_qr(url).svg_inline(
        omitsize=True, light="#fff", svgclass="qr", title="QR code", border=3
    )
    return mark_safe(code)


@register.filter
def format_game_date(day: int, game: Game) -> str:
    return game.calendar.format_date(day)


@register.filter
def format_percent(probability: float) -> str:
    """Format `probability` as a percentage. Only exactly 0 gives "0%", and only exactly 1 gives "100%"."""
    rounded = round(100 * probability)
    if 0 < probability < 1 and rounded in {0, 100}:
        return "<1%" if rounded == 0 else ">99%"
    return f"{rounded}%"


@register.filter
@lru_cache(maxsize=512)
def render_markdown(text: str) -> SafeString:
    return SafeString(MARKDOWN.render(text))


@register.filter
def get_section_title(field: forms.BoundField) -> str:
    """Return the title of the form section that starts at `field`, or ""."""
    sections: dict[str, str] = getattr(field.form, "sections", {})
    return sections.get(field.name, "")
