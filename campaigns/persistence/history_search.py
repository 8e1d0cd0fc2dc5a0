"""Text search in history. It runs in Python because SQLite and Postgres have no common Unicode folding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from campaigns.models import HistoryRow
from campaigns.rules.search_patterns import SearchQuery


def extract_text(value: object) -> str:
    """Return the prose in a field's value. In a JSON log, that is the `text` of each of its `lines`."""
    if isinstance(value, dict):
        return extract_text(value.get("lines", value.get("text", "")))
    return "\n".join(map(extract_text, value)) if isinstance(value, list) else str(value)


@dataclass(frozen=True)
class HistorySearch[H: HistoryRow]:
    """The `rows` whose `field_names` together match `query`, in the order of `rows`."""

    rows: QuerySet[H]
    query: SearchQuery
    field_names: Sequence[str] = ("text",)

    def _iterate_keys(self) -> Iterator[UUID]:
        """Yield the primary key of each row that matches the query."""
        for key, *values in self.rows.values_list("pk", *self.field_names):
            if self.query.matches(extract_text(values)):
                yield key

    def get_first(self, row_count: int) -> list[H]:
        """Return the first `row_count` matching rows."""
        return list(self.rows.filter(pk__in=list(islice(self._iterate_keys(), row_count))))

    def get_page(self, number: str | int | None, page_size: int) -> Page[H]:
        """Return page `number` of the matching rows. An empty query matches every row."""
        if not self.query.patterns:
            return Paginator(self.rows, page_size).get_page(number)
        # Keys are paginated, so that only one page of rows is instantiated.
        page: Page[Any] = Paginator(list(self._iterate_keys()), page_size).get_page(number)
        page.object_list = list(self.rows.filter(pk__in=page.object_list))
        return page
