"""Types and helpers for an app's `search.py`, which lists what is searchable in `SEARCH_SOURCES`.

Only the listed fields are searched, so a new secret field is not exposed by default.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from campaigns.models import DESTINY, GameRow, HistoryRow, Row
from campaigns.persistence.game import Game

# A URL name, followed by the URL's arguments.
type Route = tuple[Any, ...]
type RouteGetter = Callable[[Any], Route]
type SearchSource = RowSource | LogSource | DocumentSource

# The `rule_set` of a source that is searched whichever rule sets are enabled.
ANY_RULE_SET = ""


@dataclass(frozen=True)
class ModelSource[R: Row]:
    """A searchable model. Every viewer searches `fields`, and only a GM searches `gm_fields`."""

    model: type[R]
    icon: str
    get_route: RouteGetter
    _: KW_ONLY
    fields: tuple[str, ...] = ()
    gm_fields: tuple[str, ...] = ()
    rule_set: str = DESTINY
    # A further condition, for a row that its page hides although it is not secret.
    is_visible: Callable[[Game, Any], bool] = lambda game, row: True
    get_kind: Callable[[Any], str] = lambda row: str(row._meta.verbose_name)
    get_title: Callable[[Game, Any], str] = lambda game, row: str(row)


class RowSource(ModelSource[GameRow]):
    """Game rows, which are searched in memory. A row's title is always searched."""


class LogSource(ModelSource[HistoryRow]):
    """History rows, which are searched in the database, so `fields` must include the title's field."""


@dataclass(frozen=True)
class SearchDocument:
    """A searchable object that is not a row. `texts` holds its searched text by field name."""

    title: str
    kind: str
    icon: str
    route: Route
    texts: Mapping[str, str]
    secret: bool


@dataclass(frozen=True)
class DocumentSource:
    """Objects that are not rows. `list_documents` must return only those that the viewer may see."""

    list_documents: Callable[[Game], Iterable[SearchDocument]]
    rule_set: str = DESTINY


def build_detail_route(url_name: str) -> RouteGetter:
    """Link each row to the page `url_name`, whose argument is the row."""
    return lambda row: (url_name, row)


def build_parent_route(attribute_name: str, url_name: str) -> RouteGetter:
    """Link each row to the page `url_name`, whose argument is the row's `attribute_name`."""
    return lambda row: (url_name, getattr(row, attribute_name))


def build_list_route(url_name: str) -> RouteGetter:
    """Link every row to the page `url_name`, which has no argument."""
    return lambda row: (url_name,)
