"""Formatting of numbers and lists for English sentences."""

from collections.abc import Iterable


def format_signed(amount: int) -> str:
    """Return `amount` with an explicit sign, such as "+2" or "−1"."""
    return f"{amount:+}".replace("-", "−")


def format_count(amount: int, noun: str, plural: str = "") -> str:
    """Return `amount` and the singular or plural of `noun`, such as "1 day" or "1,200 days"."""
    return f"{amount:,}".replace("-", "−") + f" {noun if abs(amount) == 1 else plural or noun + 's'}"


def format_list(items: Iterable[str], conjunction: str = "and") -> str:
    """Join `items` as in "a, b and c"."""
    *leading_items, last = list(items) or [""]
    return f"{', '.join(leading_items)} {conjunction} {last}" if leading_items else last
