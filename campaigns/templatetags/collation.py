"""A template filter that sorts by the Unicode Collation Algorithm."""

from collections.abc import Iterable

from django import template

from campaigns.rules.text_normalization import get_sort_key

register = template.Library()


@register.filter
def sort_by_name[T](items: Iterable[T]) -> list[T]:
    """Return `items` sorted by `str(item)`, in Unicode collation order."""
    return sorted(items, key=lambda item: get_sort_key(str(item)))
