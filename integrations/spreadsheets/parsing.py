"""Parsing of an uploaded spreadsheet into records, without its captions, footer and empty rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from openpyxl.utils import get_column_letter

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from integrations.spreadsheets import cells, file_formats, headers
from integrations.spreadsheets.columns import CLEAR_MARKERS, ROW_KEY_COLUMN, Crosstab
from integrations.spreadsheets.headers import Header
from integrations.spreadsheets.secret_columns import move_secret_cells
from integrations.spreadsheets.sheets.base import Record, Sheet

MAX_ROW_COUNT = 5_000
# Includes empty rows, because a workbook can hold a million of them in a few bytes.
MAX_SCANNED_ROW_COUNT = 10 * MAX_ROW_COUNT
FOOTER_PATTERN = re.compile(r"(grand )?(totals?|sum):?|```", re.IGNORECASE)
CLOSING_REMARK_PATTERN = re.compile(r"(last )?(updated|edited|revised)\b|as of ", re.IGNORECASE)


def parse_records(sheet: Sheet, data: bytes) -> tuple[list[Record], list[str]]:
    """Return the records in the file content `data`, and notes for the preview on how it was parsed."""
    grids = file_formats.read_grids(data)
    header = headers.find_header(sheet, grids)
    crosstab = header.crosstab
    records = _collect_within_limit(_iter_records(header))
    notes = [header.grid.warning] if header.grid.warning else []
    notes += move_secret_cells(records, header.secret_columns, sheet.columns)
    records = [record for record in records if record.error or _has_content(record, crosstab)]
    notes += _remove_captions(records)
    notes += _remove_footer(records)
    if crosstab:
        records = _collect_within_limit(
            cell_record for record in records for cell_record in _unpivot_record(header, crosstab, record)
        )
        names = format_list(
            column.title for column in header.known_columns if column is not crosstab.row_axis
        )
        notes.append(f"It has a column for each of {names}, so each figure counts as a row.")
    if not records:
        raise RuleViolationError(f"There are no rows under the header in row {header.row_number}.", "file")
    titled_columns = zip(header.titles, header.columns, strict=True)
    if unknown_titles := [title for title, column in titled_columns if title and not column]:
        noun = crosstab.column_axis.title.lower() if crosstab else "column"
        titles = format_list(map(cells.quote_cell, unknown_titles[:20]))
        notes.append(f"Left out, as Aldeia has no such {noun}: {titles}.")
    if header.grid.worksheet_title and len(grids) > 1:
        notes.append(f"Only the tab {cells.quote_cell(header.grid.worksheet_title)} was read.")
    return records, notes


def _has_content(record: Record, crosstab: Crosstab | None) -> bool:
    """Return whether `record` has a cell other than its key, its crosstab label or "FALSE"."""
    # In a crosstab, a row with a label and no values is a subheading, a remark or an unused label.
    ignored_key = (crosstab.row_axis if crosstab else ROW_KEY_COLUMN).key
    # A column of checkboxes says FALSE in every empty row.
    return any(key != ignored_key and cell.upper() != "FALSE" for key, cell in record.cells.items())


def _remove_captions(records: list[Record]) -> list[str]:
    """Remove the subheadings and the closing remark from a list of names, and return notes on them."""
    name_only_records = [record for record in records if record.cells.keys() == {"name"} and not record.error]
    names = [record.cells.get("name", "") for record in records if len(record.cells) > 1]
    if all(map(str.isupper, names)):
        return []
    captions = {
        record.location: name
        for record in name_only_records
        if (CLOSING_REMARK_PATTERN.match if record is records[-1] else _is_subheading)(
            name := record.cells["name"]
        )
    }
    records[:] = [record for record in records if record.location not in captions]
    return [
        f"Left out: row {location}, {cells.quote_cell(name)}, which is taken for a caption."
        for location, name in captions.items()
    ]


def _remove_footer(records: list[Record]) -> list[str]:
    """Remove the last of `records` if it is a row of totals, and return a note on it."""
    if len(records) < 2:
        return []
    first_cell = next(iter(records[-1].cells.values()), "")
    if not FOOTER_PATTERN.fullmatch(first_cell):
        return []
    location = records.pop().location
    return [f"Left out: row {location}, {cells.quote_cell(first_cell)}, which is taken for a footer."]


def _is_subheading(name: str) -> bool:
    return name.endswith(":") or (name.isupper() and name.replace(" ", "").isalpha())


def _collect_within_limit(records: Iterable[Record]) -> list[Record]:
    """Return `records` as a list, or raise if there are more than `MAX_ROW_COUNT`."""
    if len(collected := list(islice(records, MAX_ROW_COUNT + 1))) > MAX_ROW_COUNT:
        raise RuleViolationError(
            f"It has more than {MAX_ROW_COUNT:,} rows, which is the limit. Split it up.", "file"
        )
    return collected


def _unpivot_record(header: Header, crosstab: Crosstab, record: Record) -> Iterator[Record]:
    """Yield one record for each filled cell of a crosstab row. A dash counts as 0."""
    label = {crosstab.row_axis.key: record.cells.get(crosstab.row_axis.key, "")}
    if record.error:
        yield Record(record.location, label, record.error)
        return
    for column_number, column in enumerate(header.columns, 1):
        if column and column is not crosstab.row_axis and (value := record.cells.get(column.key)):
            row = {
                crosstab.column_axis.key: column.title,
                crosstab.value_column.key: "0" if value in CLEAR_MARKERS else value,
            }
            yield Record(f"{get_column_letter(column_number)}{record.location}", label | row)


def _iter_records(header: Header) -> Iterator[Record]:
    """Yield a `Record` for each non-empty row below `header`, except repeats of the header."""
    width = header.width
    for row_number, row in enumerate(header.grid.iter_rows(), 1):
        if row_number > MAX_SCANNED_ROW_COUNT:
            raise RuleViolationError(
                f"It runs past row {MAX_SCANNED_ROW_COUNT:,}. Delete the empty rows, or split it up.", "file"
            )
        if row_number <= header.row_number or not any(row):
            continue
        row = [cell.strip() for cell in row]
        row_cells = {
            column.key: cell for column, cell in zip(header.columns, row, strict=False) if column and cell
        }
        if (row_cells or any(row[width:])) and row[:width] != header.titles[:width]:
            yield Record(str(row_number), row_cells, _get_extra_cell_error(header, row, width))


def _get_extra_cell_error(header: Header, row: list[str], width: int) -> str:
    """Return an error message if `row` has a filled cell past the header's `width`, or else ""."""
    if extra_cell := next(filter(None, row[width:]), None):
        is_csv = not header.grid.worksheet_title
        advice = " Text that holds the separator needs quotation marks around it." if is_csv else ""
        quoted_cell = cells.quote_cell(extra_cell.replace(file_formats.DATE_SENTINEL, "A date"))
        return f"{quoted_cell} has no heading above it.{advice}"
    return ""
