"""Lookup of existing rows by the name in a cell."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from campaigns.models import GameRow
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from integrations.spreadsheets import cells

# Fuzzy matching is slow, and a file may hold thousands of unknown names.
MAX_SUGGESTION_CANDIDATES = 50


class NameIndex[R: GameRow]:
    """An index of rows by normalized name."""

    def __init__(self, rows: Iterable[R]) -> None:
        self._rows: defaultdict[str, list[R]] = defaultdict(list)
        for row in rows:
            self._rows[normalize_name(str(row))].append(row)
        self._names = list(self._rows)[:MAX_SUGGESTION_CANDIDATES]

    def claim(self, name: str, excluded_ids: Collection[str]) -> R | None:
        """Remove and return the next row called `name`, so that rows of one name are matched in order."""
        rows = self._rows[normalize_name(name)]
        while rows:
            if str((row := rows.pop(0)).pk) not in excluded_ids:
                return row
        return None

    def require_first(self, name: str, noun: str) -> R:
        """Return the first row called `name`, or raise an error that names `noun` and a close match."""
        if not (rows := self._rows[normalize_name(name)]):
            raise RuleViolationError(
                f"No {noun} is called {cells.quote_cell(name)}.{self._format_suggestion(name)}"
            )
        return rows[0]

    def require_unique(self, name: str, noun: str) -> R:
        """Return the only row called `name`. Raise if there is none or more than one."""
        if len(self._rows[normalize_name(name)]) > 1:
            raise RuleViolationError(
                f"More than one {noun} is called {cells.quote_cell(name)}. Rename one of them first."
            )
        return self.require_first(name, noun)

    def _format_suggestion(self, name: str) -> str:
        close_matches = get_close_matches(normalize_name(name)[:60], self._names, 1)
        return f" Did you mean {self._rows[close_matches[0]][0]}?" if close_matches else ""
