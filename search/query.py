"""Searches the rows and history that the viewer may see. Every query word must match, in any order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from campaigns.declarations.discovery import collect_declarations
from campaigns.declarations.search_sources import (
    DocumentSource,
    LogSource,
    ModelSource,
    RowSource,
    SearchSource,
)
from campaigns.models import ChronicleEntry, GameRow, HistoryRow
from campaigns.persistence.game import Game
from campaigns.persistence.history_search import HistorySearch, extract_text
from campaigns.rules.search_patterns import SearchQuery
from campaigns.rules.text_normalization import get_sort_key
from campaigns.web.shortcuts import build_campaign_url

MAX_QUERY_LENGTH = 100
MAX_HITS = 50
CONTEXT_LENGTH = 60

# The text before the first matching word, that word, and the text after it.
type Excerpt = tuple[str, str, str]


@dataclass(frozen=True)
class Hit:
    title: str
    kind: str
    icon: str
    url: str
    excerpt: Excerpt | None
    secret: bool


@cache
def list_search_sources() -> list[SearchSource]:
    """Return every app's `search.SEARCH_SOURCES`."""
    return [source for sources in collect_declarations("search", "SEARCH_SOURCES") for source in sources]


class CampaignSearch:
    def __init__(self, game: Game, query: str) -> None:
        self.game = game
        self.query = SearchQuery(query)

    def search_rows(self) -> list[Hit]:
        """Return the matching rows and documents: title matches first, each group in collation order."""
        hits = [hit for source in self._list_sources(RowSource) for hit in self._search_table(source)]
        hits += [
            hit for source in self._list_sources(DocumentSource) for hit in self._search_documents(source)
        ]
        unique_hits = dict.fromkeys(hits)
        return sorted(unique_hits, key=lambda hit: (bool(hit.excerpt), get_sort_key(hit.title)))

    def search_chronicle(self) -> list[ChronicleEntry]:
        """Return the newest `MAX_HITS` matching chronicle entries that the viewer may read."""
        return HistorySearch(self.game.query_history(ChronicleEntry), self.query).get_first(MAX_HITS)

    def search_logs(self) -> list[tuple[int, Hit]]:
        """Return the newest matches in history other than the chronicle, each with its day."""
        matches = [
            (row, source)
            for source in self._list_sources(LogSource)
            for row in HistorySearch(
                self.game.query_history(source.model), self.query, self._get_field_names(source)
            ).get_first(MAX_HITS)
        ]
        matches.sort(key=lambda match: (match[0].entry, match[0].serial), reverse=True)
        return [
            (row.day, self._build_hit(source, row))
            for row, source in matches[:MAX_HITS]
            if source.is_visible(self.game, row)
        ]

    def _list_sources[S: SearchSource](self, source_class: type[S]) -> list[S]:
        """Return the sources of `source_class` whose rule set is enabled."""
        return [
            source
            for source in list_search_sources()
            if isinstance(source, source_class) and self.game.is_rule_set_enabled(source.rule_set)
        ]

    def _get_field_names(self, source: ModelSource[Any]) -> tuple[str, ...]:
        """Return the fields of `source` that the viewer may search."""
        return source.fields + (source.gm_fields if self.game.is_gm else ())

    def _get_texts(self, source: ModelSource[Any], row: GameRow | HistoryRow) -> dict[str, str]:
        """Return the text of each field of `row` that the viewer may search, by name."""
        return {name: extract_text(getattr(row, name)) for name in self._get_field_names(source)}

    def _search_table(self, source: RowSource) -> Iterator[Hit]:
        """Yield a hit for each visible row of `source` whose title and fields match the query."""
        for row in self.game.list_visible(source.model):
            text = "\n".join([source.get_title(self.game, row), *self._get_texts(source, row).values()])
            if self.query.matches(text) and source.is_visible(self.game, row):
                yield self._build_hit(source, row)

    def _search_documents(self, source: DocumentSource) -> Iterator[Hit]:
        for document in source.list_documents(self.game):
            if self.query.matches("\n".join([document.title, *document.texts.values()])):
                url = build_campaign_url(self.game, *document.route)
                _, excerpt = self._find_excerpt(document.title, document.texts)
                yield Hit(document.title, document.kind, document.icon, url, excerpt, document.secret)

    def _build_hit(self, source: ModelSource[Any], row: GameRow | HistoryRow) -> Hit:
        title = source.get_title(self.game, row)
        field_name, excerpt = self._find_excerpt(title, self._get_texts(source, row))
        url_name, *arguments = source.get_route(row)
        owners = [
            str(argument) for argument in arguments if isinstance(argument, GameRow) and argument is not row
        ]
        kind = " · ".join([source.get_kind(row), *owners])
        is_secret = row.is_secret or field_name in source.gm_fields
        return Hit(
            title, kind, source.icon, build_campaign_url(self.game, url_name, *arguments), excerpt, is_secret
        )

    def _find_excerpt(self, title: str, texts: Mapping[str, str]) -> tuple[str, Excerpt | None]:
        """Return the name and excerpt of the first field with a query word that `title` lacks."""
        for field_name, text in texts.items():
            if span := self.query.find_span(text, excluding=title):
                return field_name, _build_excerpt(text, *span)
        return "", None


def _build_excerpt(text: str, start: int, end: int) -> Excerpt:
    """Return the text before, at and after a match, with `CONTEXT_LENGTH` characters each side."""
    before, after = text[:start], text[end:]
    return (
        "…" * (len(before) > CONTEXT_LENGTH) + before[-CONTEXT_LENGTH:],
        text[start:end],
        after[:CONTEXT_LENGTH] + "…" * (len(after) > CONTEXT_LENGTH),
    )
