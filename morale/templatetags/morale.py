"""A template tag and a filter that display the probabilities of a check's outcomes."""

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from morale.rules.checks import Odds

register = template.Library()


@register.simple_tag
def render_odds_bar(odds: Odds) -> SafeString:
    """Render `odds` as a stacked bar. It is hidden from screen readers, so show the numbers beside it."""
    bands, start = [], 0.0
    for outcome, chance in odds.items():
        bands.append((outcome, f"{start:.2%}", f"{chance:.2%}"))
        start += chance
    rects = format_html_join("", '<rect class="{}" x="{}" width="{}" y="-2" height="20"/>', bands)
    return format_html('<svg class="spectrum" aria-hidden="true">{}</svg>', rects)


@register.filter
def format_precise_percentage(chance: float) -> str:
    """Format `chance` as a percentage with one decimal, or as "<0.1%" if barely above 0."""
    return "<0.1%" if 0 < chance < 0.001 else f"{chance:.1%}"
