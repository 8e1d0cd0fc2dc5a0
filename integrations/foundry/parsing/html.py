"""Conversion of Foundry's HTML to plain paragraphs, with the secret blocks separated."""

import re
from html.parser import HTMLParser
from itertools import zip_longest
from typing import NamedTuple

from integrations.importing.text import strip_unprintable

BLOCK_TAGS = {"blockquote", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "p", "pre", "section", "table"}
LIST_TAGS = {"ol", "ul", "dl"}
TAG_SEPARATORS = {"br": "\n", "tr": "\n", "dt": "\n", "dd": "\n", "td": " ", "th": " "}
LAYOUT_TAG_PATTERN = re.compile(
    rf"<(?:{'|'.join(sorted({*BLOCK_TAGS, *LIST_TAGS, *TAG_SEPARATORS, 'li'}))})\b", re.IGNORECASE
)
# White space that HTML collapses. A line break before the bullet of a pasted list is kept.
WHITESPACE_PATTERN = re.compile(r"(\s+)([-*•] |\d{1,3}[.)] )?")
# Control characters that stand for list structure. Consecutive line breaks count as one.
MARKER_END, INDENT, LINE_BREAK = "\x01", "\x02", "\x03"
MAX_LIST_DEPTH = 6
IGNORED_TAGS = {"script", "style"}
# @UUID[Actor.x]{Label} and [[/r 1d6 # Caption]]
LINK_PATTERN = re.compile(
    r"@\w{1,20}\[[^\[\]]{0,200}\](?:\{([^{}]{0,200})\})?|\[\[(?:/\w+ )?([^\[\]]{0,200})\]\]"
)
# The placeholder labels of a new sheet.
LABEL_PATTERN = re.compile(r"[A-Z][A-Za-z ]{2,20}:")
PLACEHOLDER_PATTERN = re.compile(rf"\[Description\]|{LABEL_PATTERN.pattern}")


class Paragraphs(NamedTuple):
    public: list[str]
    secret: list[str]


class _SecretBlockParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.public: list[str] = []
        self.secret: list[str] = []
        # The tag that opened the secret block, and its nesting depth. An unclosed block runs to the end.
        self.secret_tag, self.depth = "", 0
        self.is_ignored = False
        self.is_preformatted = False
        # For each open list, the number of its last item, or None if it has bullets.
        self.list_counters: list[int | None] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = " ".join(value or "" for name, value in attrs if name == "class").lower().split()
        if not self.depth and "secret" in classes:
            self.secret_tag = tag
            self.secret.append("\n\n")
        self.depth += tag == self.secret_tag
        self.is_ignored = tag in IGNORED_TAGS
        self.is_preformatted |= tag == "pre"
        self._write(
            self._build_list_marker() if tag == "li" else TAG_SEPARATORS.get(tag) or self._get_separator(tag)
        )
        if tag in LIST_TAGS:
            self.list_counters.append(0 if tag == "ol" else None)

    def handle_endtag(self, tag: str) -> None:
        self.is_ignored = False
        if tag == self.secret_tag:
            self.depth -= 1
            self.secret_tag = tag if self.depth else ""
        self.is_preformatted &= tag != "pre"
        if tag in LIST_TAGS:
            del self.list_counters[-1:]
        self._write(self._get_separator(tag))

    def _get_separator(self, tag: str) -> str:
        """Return the line or paragraph break that a block or list `tag` causes, or else ""."""
        if tag not in BLOCK_TAGS and tag not in LIST_TAGS:
            return ""
        return LINE_BREAK if self.list_counters else "\n\n"

    def _build_list_marker(self) -> str:
        """Return the indented bullet or number of the next list item, and increment its counter."""
        marker = "-"
        if self.list_counters and (number := self.list_counters[-1]) is not None:
            self.list_counters[-1], marker = number + 1, f"{number + 1}."
        return f"{LINE_BREAK}{INDENT * min(len(self.list_counters) - 1, MAX_LIST_DEPTH)}{marker}{MARKER_END}"

    def handle_data(self, data: str) -> None:
        if not self.is_ignored:
            text = strip_unprintable(data)
            self._write(text if self.is_preformatted else WHITESPACE_PATTERN.sub(_collapse_whitespace, text))

    def _write(self, text: str) -> None:
        """Append `text` to the secret output inside a secret block, or else to the public output."""
        (self.secret if self.depth else self.public).append(text)


def _collapse_whitespace(match: re.Match[str]) -> str:
    """Replace matched whitespace with one space, keeping a line break that precedes a bullet."""
    whitespace, bullet = match.groups("")
    return ("\n" if bullet and "\n" in whitespace else " ") + bullet


def extract_paragraphs(html: str) -> Paragraphs:
    """Convert `html` to plain paragraphs, split into the public ones and those in secret blocks."""
    parser = _SecretBlockParser()
    # Some fields are plain text, whose line breaks count.
    parser.feed(html if LAYOUT_TAG_PATTERN.search(html) else html.replace("\n", "<br>"))
    parser.close()
    return Paragraphs(_build_paragraphs(parser.public), _build_paragraphs(parser.secret))


def _build_paragraphs(pieces: list[str]) -> list[str]:
    """Join `pieces`, replace links by their labels, and drop each placeholder that no text follows."""
    text = LINK_PATTERN.sub(lambda link: link[1] or (link[2] or "").partition(" #")[0], "".join(pieces))
    # Foundry's editor puts a paragraph inside each item of a list.
    text = re.sub(rf"{MARKER_END}[ {LINE_BREAK}]*+(?!{INDENT}|(?:-|\d+\.){MARKER_END})", " ", text)
    text = text.replace(MARKER_END, "")
    blocks = (block.replace(LINE_BREAK, "\n") for block in re.split(r"\n *\n", text))
    lines = (
        [" ".join(line.split()).replace(INDENT, "   ") for line in block.split("\n")] for block in blocks
    )
    paragraphs = [paragraph for block in lines if (paragraph := "\n".join(filter(None, block)))]
    return [
        paragraph
        for paragraph, following in zip_longest(paragraphs, paragraphs[1:], fillvalue="End:")
        if not (PLACEHOLDER_PATTERN.fullmatch(paragraph) and LABEL_PATTERN.match(following))
    ]
