"""The filter that stops right-to-left names from reordering the sentence around them."""

import re

from django import template
from django.template.defaultfilters import stringfilter
from django.utils.html import escape
from django.utils.safestring import SafeString

register = template.Library()

# The Unicode blocks of right-to-left scripts, and the right-to-left mark, embedding and override.
RTL_CHARACTER = (
    r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff\u200f\u202b\u202e]"
)
# A run continues across spaces, digits and punctuation, so a right-to-left sentence keeps its word order.
RTL_RUN = re.compile(rf"({RTL_CHARACTER}(?:(?:[^\w\n]|\d)*?{RTL_CHARACTER})*)")


@register.filter
@stringfilter
def isolate_rtl(text: str) -> SafeString:
    """Escape `text` and wrap each right-to-left run in `<bdi>`, so that it cannot reorder numbers."""
    parts = [escape(part) for part in RTL_RUN.split(text)]
    return SafeString(
        "".join(f"<bdi>{part}</bdi>" if index % 2 else part for index, part in enumerate(parts))
    )
