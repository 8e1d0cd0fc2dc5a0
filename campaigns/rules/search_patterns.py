"""Matching of search queries against text in any script."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from campaigns.rules.text_normalization import fold_text

SHORT_WORD = re.compile(r"[a-z]{1,3}")


class SearchQuery:
    """Matches text that contains every word of `query`, in any order, after `fold_text`."""

    def __init__(self, query: str) -> None:
        self.patterns = [_compile_word(word) for word in fold_text(query).split()]

    def matches(self, text: str) -> bool:
        """Return whether `text` contains every query word, ignoring case and diacritics."""
        folded = fold_text(text)
        return all(pattern.search(folded) for pattern in self.patterns)

    def find_span(self, text: str, *, excluding: str = "") -> tuple[int, int] | None:
        """Return the offsets in `text` of the first query word that occurs there and not in `excluding`."""
        folded, folded_exclusion = fold_text(text), fold_text(excluding)
        for pattern in self.patterns:
            if not pattern.search(folded_exclusion) and (match := pattern.search(folded)):
                end_offsets = list(accumulate(len(fold_text(character)) for character in text))
                start = bisect_right(end_offsets, match.start())
                # The span includes trailing combining marks, which fold to nothing.
                last_offset = end_offsets[bisect_left(end_offsets, match.end())]
                return start, bisect_right(end_offsets, last_offset)
        return None


def _compile_word(word: str) -> re.Pattern[str]:
    """Return the pattern for `word`. A short one must start a word, so "io" skips "-tion"."""
    boundary = "(?<![a-z0-9])" if SHORT_WORD.fullmatch(word) else ""
    return re.compile(boundary + re.escape(word))
