"""Column definitions, and the conversion between their cells and their values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from campaigns.rules.exceptions import RuleViolationError
from integrations.importing.text import strip_unprintable
from integrations.spreadsheets import cells
from integrations.spreadsheets.file_formats import DATE_SENTINEL, CellValue
from integrations.spreadsheets.row_keys import compute_digest

CLEAR_MARKERS = {"-", "–", "—"}
FORMULA_ERRORS = {"#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}


@dataclass(frozen=True)
class Column:
    """`key` is the model field that the column fills, if any. `aliases` are its other accepted headings."""

    key: str
    title: str
    parse_value: Callable[[str], Any] = cells.parse_line
    about: str = ""
    required: bool = False
    aliases: tuple[str, ...] = ()

    def parse_cell(self, cell: str) -> Any:
        """Return the value of `cell`, or None for a dash. Raise for a date or a formula error."""
        if cell == DATE_SENTINEL:
            raise RuleViolationError(
                "the spreadsheet has turned this into a date. Format the column as text and type it again."
            )
        if cell in FORMULA_ERRORS:
            raise RuleViolationError(f"the spreadsheet has the error {cell} here.")
        return None if cell in CLEAR_MARKERS else self.parse_value(cell)

    def hash_cell(self, cell: str) -> str:
        """Return the same digest for each spelling of one value, such as "yes" and "TRUE"."""
        try:
            return compute_digest(self.parse_cell(cell) if cell else None)
        except RuleViolationError:
            return compute_digest(cell)


NAME_COLUMN = Column("name", "Name", required=True)
SECRET_COLUMN = Column("secret", "Secret", cells.parse_boolean, "Yes keeps it from players.")
GM_NOTES_COLUMN = Column(
    "gm_notes",
    "GM notes",
    cells.parse_multiline_text,
    "Only GMs see them. So too any column such as “Notes (secret)”.",
)
ROW_KEY_COLUMN = Column("row_key", "Aldeia key")
LEVEL_COLUMN = Column("level", "Level", cells.parse_level, "From 1 to 10.", aliases=("Lvl",))
ROLL_ALIASES = ("d100", "1d100", "d%", "Range", "Die", "Dice", *(f"d{sides}" for sides in (6, 8, 10, 12, 20)))


@dataclass(frozen=True, eq=False)
class Crosstab:
    """A pivot table of three columns: one labels the rows, one the columns, and one fills the cells."""

    row_axis: Column
    column_axis: Column
    value_column: Column
    # One `Column` for each possible value of an axis, with that value as its title.
    row_labels: tuple[Column, ...]
    column_labels: tuple[Column, ...]


def format_cell(value: Any) -> CellValue:
    """Return `value` for export: a boolean as "yes" or "no", and an empty string as None."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    cell: CellValue = None if value == "" else value
    return cell


def format_cell_text(value: Any) -> str:
    """Return the text that an import reads from the exported cell of `value`."""
    cell = format_cell(value)
    return "" if cell is None else strip_unprintable(str(cell)).strip()
