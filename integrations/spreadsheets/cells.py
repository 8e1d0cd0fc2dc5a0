"""Parsers of a cell's text, which accept the common spellings of each type of value."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from downtime.rules.events import roll_ranges
from integrations.importing.text import build_match_key, truncate_line

TRUE_VALUES, FALSE_VALUES = {"yes", "y", "true", "1", "x", "✓", "✔"}, {"no", "n", "false", "0"}
DASH_TRANSLATION = str.maketrans("−–—‐‑", "-----")
# The thousands separator is a comma, a space or an apostrophe. "1.000" is ambiguous, so it is rejected.
INTEGER_PATTERN = re.compile(r"([-+]?) ?(\d{1,3}(?:[, '’]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?")
UNIT_SUFFIX_PATTERN = re.compile(r" (units?|points?|feet|ft\.?)$", re.IGNORECASE)
# "Level 3", and "3 (9)" with its target number.
LEVEL_PATTERN = re.compile(r"(?:level |lvl )?(\d+)(?: ?\(\d+\))?", re.IGNORECASE)
MAX_LISTED_CHOICES = 10


def quote_cell(cell: str) -> str:
    """Return `cell` in quotation marks for a message, truncated to 60 characters."""
    return f"“{truncate_line(cell, 60)}”"


def parse_line(cell: str) -> str:
    """Return `cell` as one line, with each run of whitespace as one space."""
    return " ".join(cell.split())


def parse_multiline_text(cell: str) -> str:
    """Return `cell` with its line endings normalized to line feeds."""
    return "\n".join(cell.splitlines())


def parse_integer(cell: str) -> int:
    """Parse an integer that may have thousands separators and a unit, such as "1,200 feet"."""
    number_text = UNIT_SUFFIX_PATTERN.sub("", parse_line(cell)).translate(DASH_TRANSLATION)
    if not (match := INTEGER_PATTERN.fullmatch(number_text)):
        raise RuleViolationError(f"{quote_cell(cell)} is not a whole number. Write it in digits alone.")
    return int(match[1] + re.sub(r"\D", "", match[2]))


def parse_level(cell: str) -> int:
    """Parse a level that is written as "3", "Level 3" or "3 (9)"."""
    return parse_integer(match[1] if (match := LEVEL_PATTERN.fullmatch(parse_line(cell))) else cell)


def parse_boolean(cell: str) -> bool:
    if cell.casefold() not in TRUE_VALUES | FALSE_VALUES:
        raise RuleViolationError(f"{quote_cell(cell)} is neither yes nor no.")
    return cell.casefold() in TRUE_VALUES


def parse_roll_range(cell: str) -> roll_ranges.RollRange | None:
    """Parse a range of d100 results, such as "01–03". A cell of "0" means 100."""
    # A spreadsheet shows 00 as 0.
    return roll_ranges.parse_range("00" if cell == "0" else truncate_line(cell, 60))


def build_choice_parser(labels: Mapping[str, str], *, advice: str = "") -> Callable[[str], str]:
    """Return a parser from a key of `labels` or its label, in any case or in the plural, to that key."""
    spellings = {
        build_match_key(word) + plural: key
        for plural in ("s", "")
        for key, label in labels.items()
        for word in (key, label)
    } | {build_match_key(label): key for key, label in labels.items()}

    def parse_choice(cell: str) -> str:
        if (spelling := build_match_key(cell)) in spellings:
            return spellings[spelling]
        if len(labels) <= MAX_LISTED_CHOICES:
            raise RuleViolationError(
                f"{quote_cell(cell)} is not one of {format_list(labels.values(), 'or')}. {advice}".strip()
            )
        close_matches = get_close_matches(spelling[:60], [*map(build_match_key, labels.values())], 1)
        hint = f"Did you mean {labels[spellings[close_matches[0]]]}?" if close_matches else advice
        raise RuleViolationError(f"{quote_cell(cell)} is not known. {hint}".strip())

    return parse_choice


def parse_list(cell: str) -> list[str]:
    """Split `cell` on commas, semicolons and line breaks, and drop the empty items."""
    return [part for piece in re.split(r"[,;\n]", cell) if (part := parse_line(piece))]
