"""Regular expressions that find row names in free text."""

import re
from collections.abc import Iterable


def compile_name_pattern(names: Iterable[str]) -> re.Pattern[str] | None:
    """Return a pattern that matches any of `names` as whole words, or None if all are empty."""
    alternatives = [_build_alternative(name) for name in sorted(names) if name]
    return re.compile("|".join(alternatives)) if alternatives else None


def _build_alternative(name: str) -> str:
    """Return the regular expression that matches `name` as a whole word."""
    start = r"(?<!\w)" if _needs_word_boundary(name[0]) else ""
    end = r"(?!\w)" if _needs_word_boundary(name[-1]) else ""
    return start + re.escape(name) + end


def _needs_word_boundary(character: str) -> bool:
    # Scripts without letter case, such as Chinese, may have no spaces between words.
    return character.isdigit() or character.lower() != character.upper()
