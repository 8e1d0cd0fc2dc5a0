"""Comparison of user text in any script: one folding for search, one for identity and one collation."""

import re
import unicodedata
from functools import cache, lru_cache

from anyascii import anyascii
from pyuca import Collator

MAX_SLUG_LENGTH = 60
# Letters and symbols that keyboards produce in place of ASCII punctuation.
PUNCTUATION_VARIANTS = {
    "\N{MODIFIER LETTER APOSTROPHE}": "'",
    "\N{MODIFIER LETTER TURNED COMMA}": "'",
    "\N{ACUTE ACCENT}": "'",
    "\N{MINUS SIGN}": "-",
}
# Format characters, such as the zero-width space, and marks, which need a base character.
INVISIBLE_CATEGORIES = {"Cf", "Mn"}
# Unicode classes these as letters and symbols, but they have no glyph.
BLANK_GLYPHS = {
    "\N{HANGUL FILLER}",
    "\N{HALFWIDTH HANGUL FILLER}",
    "\N{HANGUL CHOSEONG FILLER}",
    "\N{HANGUL JUNGSEONG FILLER}",
    "\N{BRAILLE PATTERN BLANK}",
}


def is_blank(text: str) -> bool:
    """Return whether `text` consists only of whitespace and invisible characters."""
    return all(
        character.isspace()
        or character in BLANK_GLYPHS
        or unicodedata.category(character) in INVISIBLE_CATEGORIES
        for character in text
    )


def normalize_name(text: str) -> str:
    """Return the form in which two names are equal: case, spacing and Unicode composition are ignored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def fold_text(text: str) -> str:
    """Return the form that search compares: case, diacritics and typographic punctuation are ignored.

    Each character is folded independently, so an offset in the result maps back to `text`.
    """
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(maxsize=10_000)
def _fold_character(character: str) -> str:
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    if character in PUNCTUATION_VARIANTS:
        return PUNCTUATION_VARIANTS[character]
    if category == "Cf" or name.startswith("VARIATION SELECTOR"):
        return ""
    if name.startswith("LATIN") or category[0] == "P":
        # Covers letters such as ø and ł, which have no canonical decomposition.
        return anyascii(character).lower()
    decomposed = unicodedata.normalize("NFKD", character)
    return "".join(part for part in decomposed if not unicodedata.combining(part)).casefold()


def build_slug(name: str) -> str:
    """Return `name` in lower-case letters and digits of its own script, with hyphens between words."""
    characters = re.sub("['’]", "", unicodedata.normalize("NFKC", name).lower())
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in characters).split()
    return "-".join(words)[:MAX_SLUG_LENGTH].rstrip("-")


def build_ascii_slug(name: str) -> str:
    """Return a URL slug for `name`, transliterating other scripts. It is empty if `name` has no words."""
    return build_slug(anyascii(build_slug(name)))


@lru_cache(maxsize=50_000)
def get_sort_key(text: str) -> tuple[int, ...]:
    """Return the key that orders `text` by the Unicode Collation Algorithm."""
    key: tuple[int, ...] = _get_collator().sort_key(text)
    return key


@cache
def _get_collator() -> Collator:
    return Collator()
