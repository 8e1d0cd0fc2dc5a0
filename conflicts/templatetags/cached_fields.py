"""Cached rendering of the what-if page's form fields.

That page has 21 fields for each force, and rendering their templates takes up to four fifths of its response
time. Most of them have the same value in every request.
"""

from collections.abc import Iterable

from django import forms, template
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.utils import make_template_fragment_key
from django.utils.safestring import SafeString

register = template.Library()

# In process memory, because a round trip to a shared cache for each field would cost more than it saves.
_field_html_cache = LocMemCache("field-html", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 2_000}})


@register.filter
def render_field_groups(fields: Iterable[forms.BoundField]) -> SafeString:
    """Concatenate `as_field_group` of `fields`, whose markup may vary only by value, choices and errors."""
    return SafeString("".join(map(_render_field_group, fields)))


def _render_field_group(field: forms.BoundField) -> str:
    if field.errors:
        return field.as_field_group()
    choices = getattr(field.field, "choices", None)
    key = make_template_fragment_key(type(field.form).__name__, [(field.html_name, field.value(), choices)])
    return str(_field_html_cache.get_or_set(key, field.as_field_group))
