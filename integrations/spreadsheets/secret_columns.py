"""Columns whose heading marks them as the GM's. Their cells never reach a field that players can read."""

import re
from collections.abc import Iterable

from campaigns.rules.text_normalization import fold_text
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import (
    CLEAR_MARKERS,
    FORMULA_ERRORS,
    GM_NOTES_COLUMN,
    SECRET_COLUMN,
    Column,
)
from integrations.spreadsheets.file_formats import DATE_SENTINEL
from integrations.spreadsheets.sheets.base import Record

SECRET_HEADING_PATTERN = re.compile(
    r"\b(?:[gd]m(?:s|notes?|only)?|mj|referee|(?:game|dungeon) ?master\w*|secret\w*|geheim\w*"
    r"|секрет\w*|hidden|private|spoilers?|confidential|classified|unrevealed)\b"
    r"|\b(?:not|no|non|never|don t|from)\b.*\b(?:players?|pcs|public|share|show|reveal|tell)|🔒|🤫"
)
SECRET_KEY_PREFIX = "secret "
# The fields that hold free text which players read.
PUBLIC_TEXT_KEYS = {"notes", "about", "note", "role"}
PUBLIC_QUALIFIER_WORDS = {"all", "everyone", "facing", "for", "optional", "player", "players", "public", "s"}
PUBLIC_QUALIFIER_WORDS |= {"long", "shared", "short", "text", "to", "visible"}
HIDING_WORDS = {"hidden", "hide"}
FLAG_WORDS = {*HIDING_WORDS, "secret", "private", "gm", "dm", "only", "is", "keep", "from", "players"}
FLAG_WORDS |= {"yes", "no", "y", "n"}
# A heading of these words alone adds nothing to its cells, so it is not repeated in the notes.
GENERIC_WORDS = {*FLAG_WORDS, "note", "notes", "description", "secrets", "s", "for", "gmnotes", "🔒"}


def _split_words(title: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title.replace(".", ""))
    return re.findall(r"[^\W_]+|🔒|🤫", fold_text(spaced))


def is_secret_heading(title: str, column: Column | None) -> bool:
    """Return whether `title` marks its column as secret.

    `column` is what `title` names without its qualifier in parentheses. An unknown qualifier makes a free
    text column secret.
    """
    if SECRET_HEADING_PATTERN.search(" ".join(_split_words(title))):
        return True
    is_public_text = column is not None and column.key in PUBLIC_TEXT_KEYS
    return is_public_text and not PUBLIC_QUALIFIER_WORDS.issuperset(_split_words(title.partition("(")[2]))


def build_secret_column(index: int, title: str) -> Column:
    """Return the column under which the cells are read, until `move_secret_cells` replaces it."""
    return Column(f"{SECRET_KEY_PREFIX}{index}", title)


def is_secret_column(column: Column) -> bool:
    return column.key.startswith(SECRET_KEY_PREFIX)


def move_secret_cells(
    records: list[Record], secret_columns: Iterable[Column], sheet_columns: tuple[Column, ...]
) -> list[str]:
    """Move each secret cell to the Secret flag or the GM notes, and return notes for the preview."""
    notes = []
    for column in secret_columns:
        filled = [(record, record.cells.pop(column.key)) for record in records if column.key in record.cells]
        words = set(_split_words(column.title))
        can_be_flag = SECRET_COLUMN in sheet_columns and words <= FLAG_WORDS
        has_sentences = any(len(cell.split()) > 1 for _, cell in filled)
        can_be_text = GM_NOTES_COLUMN in sheet_columns and (
            not can_be_flag or (has_sentences and not words & HIDING_WORDS)
        )
        for record, cell in filled:
            if can_be_flag and (not can_be_text or _is_flag_like(cell)):
                _set_flag(record, cell)
            elif can_be_text:
                _append_note(record, column.title, cell)
        quoted_title = cells.quote_cell(column.title)
        if can_be_text and column.title != GM_NOTES_COLUMN.title:
            notes.append(f"{quoted_title} goes to the GM notes.")
        elif not can_be_text and not can_be_flag:
            notes.append(f"Left out, as it may be secret and this list has no GM notes: {quoted_title}.")
    return notes


def _is_flag_like(cell: str) -> bool:
    """Return whether `cell` is a boolean. "Yes, for now" counts, so it fails and its row stays hidden."""
    is_boolean = cell.casefold() in cells.TRUE_VALUES | cells.FALSE_VALUES | CLEAR_MARKERS
    return is_boolean or _split_words(cell)[:1] == ["yes"]


def _set_flag(record: Record, cell: str) -> None:
    """Store `cell` as the record's Secret flag, unless an earlier column has set that to other than no."""
    if record.cells.get(SECRET_COLUMN.key, "no").casefold() in cells.FALSE_VALUES | CLEAR_MARKERS:
        record.cells[SECRET_COLUMN.key] = cell


def _append_note(record: Record, title: str, cell: str) -> None:
    """Append `cell` to the record's GM notes, labelled with `title` unless that is generic."""
    existing = record.cells.get(GM_NOTES_COLUMN.key, "-")
    if existing == DATE_SENTINEL or existing in FORMULA_ERRORS:
        return
    if cell == DATE_SENTINEL or cell in FORMULA_ERRORS:
        record.cells[GM_NOTES_COLUMN.key] = cell
    elif cell in CLEAR_MARKERS:
        record.cells[GM_NOTES_COLUMN.key] = existing
    else:
        label = title.partition("(")[0].strip()
        text = cell if GENERIC_WORDS.issuperset(_split_words(label)) else f"{label}: {cell}"
        record.cells[GM_NOTES_COLUMN.key] = text if existing in CLEAR_MARKERS else f"{existing}\n\n{text}"
