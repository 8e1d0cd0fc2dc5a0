"""Reading and writing of CSV and xlsx files as grids of text."""

import csv
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import partial
from io import BytesIO, StringIO
from itertools import chain
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from campaigns.rules.exceptions import RuleViolationError
from integrations.importing.text import strip_unprintable
from integrations.importing.uploads import MEGABYTE

MAX_UPLOAD_BYTES, MAX_UNPACKED_BYTES = 5 * MEGABYTE, 20 * MEGABYTE
MAX_COLUMN_COUNT, MAX_WORKSHEET_COUNT = 100, 50
# The element count determines how long a workbook takes to parse. A filled cell has up to three.
MAX_XML_ELEMENT_COUNT = 400_000
XLSX_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
ZIP_SIGNATURE, XLS_SIGNATURE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
DELIMITERS = ",;\t|"
# Replaces a cell that a spreadsheet has converted to a date. No text from a file contains a NUL.
DATE_SENTINEL = "\0"
# Where a formula could start: a cell, or what a spreadsheet that splits on semicolons takes for one.
FORMULA_START_PATTERN = re.compile(r"(^|;)(?='*\s*[-=+@])")
ESCAPED_FORMULA_PATTERN = re.compile(r"(^|;)'(?='*\s*[-=+@])")
NOT_UTF8_WARNING = (
    "The file is not UTF-8, so it was read as Western European text. "
    "If letters look wrong below, save it as “CSV UTF-8” or .xlsx."
)

type CellValue = str | int | None


@dataclass(frozen=True)
class Grid:
    """One interpretation of a file: a worksheet of a workbook, or a CSV file split on one delimiter."""

    # Empty for a CSV file.
    worksheet_title: str
    iter_rows: Callable[[], Iterator[list[str]]]
    warning: str = ""


def read_grids(data: bytes) -> list[Grid]:
    """Return a grid for each visible worksheet, or for each possible CSV delimiter."""
    if data.startswith(XLS_SIGNATURE):
        raise RuleViolationError(
            "This is an old .xls file, or one with a password. Save it as a plain .xlsx.", "file"
        )
    return _read_workbook_grids(data) if data.startswith(ZIP_SIGNATURE) else _read_csv_grids(data)


def _read_csv_grids(data: bytes) -> list[Grid]:
    text, warning = _decode_csv(data)
    return [
        Grid("", partial(_iter_csv_rows, strip_unprintable(text), delimiter), warning)
        for delimiter in DELIMITERS
    ]


def _decode_csv(data: bytes) -> tuple[str, str]:
    """Return the text, and a warning if its encoding was guessed.

    Excel saves "Unicode Text" as UTF-16, and plain "CSV" in a code page that the file does not name.
    """
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return data.decode("utf-16", "replace"), ""
    try:
        return data.decode("utf-8-sig"), ""
    except UnicodeDecodeError:
        return data.removeprefix(BOM_UTF8).decode("cp1252", "replace"), NOT_UTF8_WARNING


def _iter_csv_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """Yield the rows of `text`, with formula escapes removed. Raise if it is malformed or cut off."""
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    line_number, widths = 1, [0]
    try:
        for row in reader:
            yield [ESCAPED_FORMULA_PATTERN.sub(r"\1", cell) if "'" in cell else cell for cell in row]
            line_number = reader.line_num + 1
            widths = [widths[-1], len(row)]
    except csv.Error as error:
        cause = f"A quotation mark may be unpaired, or the file cut off ({error})."
        raise RuleViolationError(f"Line {line_number:,} cannot be read. {cause}", "file") from None
    if widths[-1] < widths[0] and not text.endswith(("\n", "\r")):
        cause = f"It has {widths[-1]} of {widths[0]} cells and no line break after it."
        raise RuleViolationError(f"Line {line_number - 1:,} seems to be cut off. {cause}", "file")


@contextmanager
def _convert_workbook_errors() -> Iterator[None]:
    """Re-raise any parser exception in the block as a `RuleViolationError` about the file."""
    try:
        yield
    except RuleViolationError:
        raise
    # openpyxl propagates the exceptions of its ZIP and XML parsers.
    except Exception as error:
        raise RuleViolationError(
            "This is not an .xlsx workbook, or it is damaged or cut off.", "file"
        ) from error


def _read_workbook_grids(data: bytes) -> list[Grid]:
    with _convert_workbook_errors():
        _validate_unpacked_size(ZipFile(BytesIO(data)))
        workbook = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
        visible_worksheets = [
            worksheet for worksheet in workbook.worksheets if worksheet.sheet_state == "visible"
        ]
    return [
        Grid(worksheet.title, partial(_iter_worksheet_rows, worksheet))
        for worksheet in visible_worksheets[:MAX_WORKSHEET_COUNT]
    ]


def _validate_unpacked_size(archive: ZipFile) -> None:
    """Raise if the workbook `archive` exceeds the limit on unpacked bytes or on XML elements."""
    # zipfile never returns more of a member than its declared `file_size`.
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise RuleViolationError(
            f"It unpacks to {size / MEGABYTE:,.1f} MB, and the limit is {limit} MB.", "file"
        )
    parts = [archive.read(part) for part in archive.infolist()]
    if (count := sum(part.count(b"<") - part.count(b"</") for part in parts)) > MAX_XML_ELEMENT_COUNT:
        advice = "Copy the rows that you need into a new workbook."
        raise RuleViolationError(
            f"It holds {count:,} XML elements, and the limit is {MAX_XML_ELEMENT_COUNT:,}. {advice}", "file"
        )


def _iter_worksheet_rows(worksheet: Any) -> Iterator[list[str]]:
    # Some programs write a wrong size, which would cut the rows short.
    worksheet.reset_dimensions()
    with _convert_workbook_errors():
        for row in worksheet.iter_rows(max_col=MAX_COLUMN_COUNT, values_only=True):
            yield ["" if value is None else _convert_cell_to_text(value) for value in row]


def _convert_cell_to_text(value: Any) -> str:
    if isinstance(value, date | time | timedelta):
        return DATE_SENTINEL
    return strip_unprintable(str(int(value) if isinstance(value, float) and value.is_integer() else value))


def serialize_csv(header: Sequence[str], rows: Iterable[Sequence[CellValue]]) -> bytes:
    """Return a CSV file with formulas escaped, and the byte-order mark that tells Excel the encoding."""
    text = StringIO()
    csv.writer(text).writerows(
        [FORMULA_START_PATTERN.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([header], rows)
    )
    return text.getvalue().encode("utf-8-sig")


def serialize_xlsx(title: str, header: Sequence[str], rows: Sequence[Sequence[CellValue]]) -> bytes:
    workbook = Workbook(write_only=True)
    worksheet = workbook.create_sheet(title)
    worksheet.freeze_panes = "A2"
    for number, column in enumerate(zip(header, *rows[:100], strict=True), 1):
        max_length = max(len(str(cell or "")) for cell in column)
        worksheet.column_dimensions[get_column_letter(number)].width = min(max(max_length + 3, 10), 60)
    header_cells = [_build_text_cell(worksheet, name) for name in header]
    for cell in header_cells:
        cell.font = Font(bold=True)
    worksheet.append(header_cells)
    for row in rows:
        worksheet.append(
            [_build_text_cell(worksheet, value) if isinstance(value, str) else value for value in row]
        )
    workbook.save(buffer := BytesIO())
    return buffer.getvalue()


def _build_text_cell(worksheet: Any, text: str) -> Any:
    """Return a cell in text format, so that "=1+1" and "01-03" are not converted, even after an edit."""
    cell = WriteOnlyCell(worksheet, ILLEGAL_CHARACTERS_RE.sub("", text))
    cell.data_type, cell.number_format = "s", "@"
    return cell
