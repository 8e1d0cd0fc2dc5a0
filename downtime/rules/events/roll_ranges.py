"""Parses, formats and validates the ranges of the d100 event table."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list

type RollRange = tuple[int, int]
type RollTable = Mapping[str, RollRange | None]

_RANGE_PATTERN = re.compile(r"(\d{1,3})(?:\s*(?:[-‐‑‒–—−]|to)\s*(\d{1,3}))?", re.ASCII)


def parse_range(text: str) -> RollRange | None:
    """Parse a range such as "01–03", "4-6" or "00". Return None for blank `text`."""
    if not (text := " ".join(text.split())):
        return None
    if not (match := _RANGE_PATTERN.fullmatch(text)):
        raise RuleViolationError(
            f"“{text}” is not a range. Write it like 01–03, or 00 for 100.", code="invalid_range"
        )
    low, high = (100 if face == "00" else int(face) for face in (match[1], match[2] or match[1]))
    if not 1 <= low <= high <= 100:
        raise RuleViolationError(f"“{text}” must run upwards, within 1 to 100.", code="invalid_range")
    return low, high


def format_range(roll_range: RollRange | None) -> str:
    """Format a d100 range as "01–03", with "00" for 100 and "" for None."""
    return "–".join(f"{face % 100:02}" for face in dict.fromkeys(roll_range or ()))


def find_keys_for_face(table: RollTable, face: int) -> list[str]:
    """Return the keys in `table` whose range contains `face`."""
    return [key for key, roll_range in table.items() if roll_range and roll_range[0] <= face <= roll_range[1]]


def iter_table_warnings(table: RollTable, get_name: Callable[[str], str]) -> Iterator[str]:
    """Yield a message for each gap and each overlap in `table`."""
    for keys, run in groupby(range(1, 101), key=lambda face: find_keys_for_face(table, face)):
        faces = list(run)
        range_text = format_range((faces[0], faces[-1]))
        if not keys:
            yield f"Gap: {range_text} brings a quiet month."
        elif len(keys) > 1:
            yield f"Overlap: {range_text} names {format_list(map(get_name, keys))}. {get_name(keys[0])} wins."
