"""The chronicle as Markdown, oldest first."""

import re
from collections.abc import Iterator
from itertools import groupby

from campaigns.models import ChronicleEntry
from campaigns.persistence.game import Game

# Characters that can begin Markdown syntax anywhere, or at the start of a line.
MARKDOWN_SYNTAX_PATTERN = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?=\s)")


def render_chronicle_markdown(game: Game) -> str:
    return "\n".join(_iter_markdown_lines(game)) + "\n"


def _iter_markdown_lines(game: Game) -> Iterator[str]:
    yield f"# {_escape_markdown(game.campaign.name)}"
    calendar, entries = game.calendar, game.query_history(ChronicleEntry).reverse()
    for month, month_entries in groupby(entries.iterator(), lambda line: calendar.format_month(line.day)):
        yield f"\n## {_escape_markdown(month)}"
        for day, lines in groupby(month_entries, lambda line: line.day):
            yield f"\n**{_escape_markdown(calendar.format_date(day))}**\n"
            yield from (f"- {'*(Secret)* ' * line.is_secret}{_escape_markdown(line.text)}" for line in lines)
    if not entries.exists():
        yield "\nNothing has happened yet."


def _escape_markdown(text: str) -> str:
    """Escape Markdown syntax in `text`, and indent its line breaks so that they stay inside one list item."""
    return "  \n  ".join(
        MARKDOWN_SYNTAX_PATTERN.sub(r"\\\g<0>", line.strip()) for line in text.splitlines() if line.strip()
    )
