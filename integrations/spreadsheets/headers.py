"""Detection of the header row, and the mapping of its titles to a sheet's columns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from campaigns.rules.text_normalization import normalize_name
from integrations.importing.text import build_match_key
from integrations.spreadsheets import cells, file_formats
from integrations.spreadsheets.columns import GM_NOTES_COLUMN, ROW_KEY_COLUMN, SECRET_COLUMN, Column, Crosstab
from integrations.spreadsheets.secret_columns import build_secret_column, is_secret_column, is_secret_heading
from integrations.spreadsheets.sheets.base import Sheet

HEADER_SEARCH_ROW_COUNT = 30


@dataclass(frozen=True)
class Header:
    grid: file_formats.Grid
    row_number: int
    titles: list[str]
    columns: list[Column | None]
    crosstab: Crosstab | None = None

    @property
    def known_columns(self) -> list[Column]:
        """The recognized columns, without those whose heading marks them as secret."""
        return [column for column in self.columns if column and not is_secret_column(column)]

    @property
    def secret_columns(self) -> list[Column]:
        """The columns whose heading marks them as for the GM only."""
        return [column for column in self.columns if column and is_secret_column(column)]

    @property
    def width(self) -> int:
        """The number of cells up to the last one that has a title or a matched column."""
        pairs = zip(self.titles, self.columns, strict=True)
        return max(index for index, pair in enumerate(pairs, 1) if any(pair))


def find_header(sheet: Sheet, grids: list[file_formats.Grid]) -> Header:
    """Return the row of any of `grids` that names the most columns of `sheet`."""
    required = [column for column in sheet.columns if column.required]
    best_header = max(
        (header for grid in grids for header in _iter_candidate_headers(sheet, grid)),
        key=lambda header: (
            bool(header.crosstab) or set(required) <= set(header.known_columns),
            build_match_key(header.grid.worksheet_title) == build_match_key(sheet.title),
            len(set(header.known_columns)) + bool(header.secret_columns),
            # A title above the header may hold a name, but has fewer cells.
            sum(map(bool, header.titles)) if header.crosstab else file_formats.MAX_COLUMN_COUNT,
        ),
        default=None,
    )
    if best_header is None:
        # If a parse error hid the header, raise that error instead.
        for grid in grids[:1]:
            list(islice(grid.iter_rows(), HEADER_SEARCH_ROW_COUNT))
        titles = format_list(column.title for column in required)
        raise RuleViolationError(
            f"None of the first {HEADER_SEARCH_ROW_COUNT} rows is a header with {titles}.", "file"
        )
    _validate_header(best_header, required)
    return best_header


def _validate_header(header: Header, required: list[Column]) -> None:
    """Raise `RuleViolationError` if `header` lacks one of the `required` columns, or repeats a column."""
    columns = header.known_columns
    missing_titles = [column.title for column in required if column not in columns]
    if missing_titles and not header.crosstab:
        titles = format_list(missing_titles, "or")
        message = f"The header in row {header.row_number} has no column called {titles}."
        if header.secret_columns:
            message += " A column that is marked secret does not count."
        raise RuleViolationError(message, "file")
    if duplicate := next((column for column in columns if columns.count(column) > 1), None):
        raise RuleViolationError(
            f"The header in row {header.row_number} has two columns for {duplicate.title}.", "file"
        )


def _iter_candidate_headers(sheet: Sheet, grid: file_formats.Grid) -> Iterator[Header]:
    """Yield a `Header` for each leading row of `grid` that names columns of `sheet` or a crosstab."""
    rows: list[list[str]] = []
    # With the wrong delimiter, valid quoting fails to parse.
    with suppress(RuleViolationError):
        for row in islice(grid.iter_rows(), HEADER_SEARCH_ROW_COUNT):
            rows += [[cells.parse_line(cell) for cell in row[: file_formats.MAX_COLUMN_COUNT]]]
    list_matcher = _ColumnMatcher((*sheet.columns, ROW_KEY_COLUMN))
    crosstab_matchers = {
        crosstab: _ColumnMatcher((crosstab.row_axis, *crosstab.column_labels)) for crosstab in sheet.crosstabs
    }
    for row_number, titles in enumerate(rows, 1):
        if any(matched_columns := list_matcher.match_columns(titles)):
            yield Header(grid, row_number, titles, _add_secret_columns(list_matcher, titles, matched_columns))
        for crosstab, matcher in crosstab_matchers.items():
            if matched_columns := _match_crosstab_columns(
                crosstab, matcher.match_columns(titles), titles, rows[row_number:]
            ):
                yield Header(
                    grid, row_number, titles, _add_secret_columns(matcher, titles, matched_columns), crosstab
                )


def _add_secret_columns(
    matcher: _ColumnMatcher, titles: list[str], matched_columns: list[Column | None]
) -> list[Column | None]:
    """Return `matched_columns` with a secret column at each title that is marked secret."""
    secret_indexes = matcher.find_secret_indexes(titles)
    return [
        build_secret_column(index, title) if index in secret_indexes else column
        for index, (title, column) in enumerate(zip(titles, matched_columns, strict=True))
    ]


class _ColumnMatcher:
    """Maps the titles of a header row to `columns`, by exact title, then by match key, then by alias."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.has_gm_notes = GM_NOTES_COLUMN in columns
        columns = [column for column in columns if column not in (GM_NOTES_COLUMN, SECRET_COLUMN)]
        self.by_title = {normalize_name(column.title): column for column in columns}
        self.by_title_key = {key: column for column in columns if (key := build_match_key(column.title))}
        self.by_alias_key = {
            key: column for column in columns for title in column.aliases if (key := build_match_key(title))
        }

    def find_secret_indexes(self, titles: list[str]) -> set[int]:
        """Return the indexes of the `titles` that mark their column as for the GM only."""
        keys = [build_match_key(title.partition("(")[0]) for title in titles]
        indexes = {
            index
            for index, (title, key) in enumerate(zip(titles, keys, strict=True))
            if title
            and normalize_name(title) not in self.by_title
            and is_secret_heading(title, self.by_title_key.get(key) or self.by_alias_key.get(key))
        }
        # If there is a Description column too, a plain Notes column may be the GM's.
        if self.has_gm_notes and "description" in (
            key for index, key in enumerate(keys) if index not in indexes
        ):
            indexes |= {index for index, title in enumerate(titles) if build_match_key(title) == "notes"}
        return indexes

    def match_columns(self, titles: list[str]) -> list[Column | None]:
        """Return the `Column` that each of `titles` names, or None for an unknown or secret one."""
        secret_indexes = self.find_secret_indexes(titles)
        titles = ["" if index in secret_indexes else title for index, title in enumerate(titles)]
        keys = [build_match_key(title.partition("(")[0]) for title in titles]
        matched_columns = [
            self.by_title.get(normalize_name(title)) or self.by_title_key.get(key)
            for title, key in zip(titles, keys, strict=True)
        ]
        # An alias matches only if no heading has the column's own title.
        alias_columns = (
            None
            if (alias_column := self.by_alias_key.get(key)) and alias_column in matched_columns
            else alias_column
            for key in keys
        )
        return [
            column or alias_column
            for column, alias_column in zip(matched_columns, alias_columns, strict=True)
        ]


def _match_crosstab_columns(
    crosstab: Crosstab, matched_columns: list[Column | None], titles: list[str], rows_below: list[list[str]]
) -> list[Column | None]:
    """Return the columns if `titles` is a header of `crosstab`, or else an empty list.

    The heading above the row labels is arbitrary, so that column is found by the labels in `rows_below`.
    """
    heading_count = sum(column is not crosstab.row_axis for column in matched_columns if column)
    if not heading_count or crosstab.row_axis in matched_columns:
        return matched_columns if heading_count else []
    label_matcher = _ColumnMatcher(crosstab.row_labels)
    # One heading beside one label is a row of a plain list.
    if heading_count == 1 and any(label_matcher.match_columns(titles)):
        return []
    counts = {
        index: sum(
            map(bool, label_matcher.match_columns([row[index] for row in rows_below if index < len(row)]))
        )
        for index, column in enumerate(matched_columns)
        if not column
    }
    if not any(counts.values()):
        return []
    label_index = max(counts, key=counts.__getitem__)
    return [*matched_columns[:label_index], crosstab.row_axis, *matched_columns[label_index + 1 :]]
