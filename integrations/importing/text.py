"""Normalization and display of imported text."""

import re
import unicodedata

from campaigns.rules.text_normalization import normalize_name

# Control characters other than whitespace, and surrogates.
UNPRINTABLE_PATTERN = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")


def strip_unprintable(text: str) -> str:
    return UNPRINTABLE_PATTERN.sub("", text)


def normalize_whitespace(text: str) -> str:
    return " ".join(text.split())


def truncate_line(text: str, max_length: int) -> str:
    """Collapse the whitespace in `text`, and cut it to `max_length` characters with an ellipsis."""
    line = normalize_whitespace(text)
    return line if len(line) <= max_length else line[: max_length - 1].rstrip() + "…"


def build_match_key(name: str) -> str:
    """Return a key that ignores case, spaces and punctuation: "Bio-circuitry" matches "bio circuitry"."""
    normalized = normalize_name(name)
    # Vowel signs in Thai and Devanagari are marks, and a name may consist of symbols alone.
    key = "".join(character for character in normalized if unicodedata.category(character)[0] in "LMN")
    return key or normalized


def format_value(value: object) -> str:
    """Return `value` as a preview shows it: a boolean as "yes" or "no", and an empty value as "none"."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in ("", None) else str(value)
