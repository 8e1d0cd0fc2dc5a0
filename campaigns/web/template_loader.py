"""A template loader that removes the indentation of the project's templates."""

import re

from django.template import Origin
from django.template.loaders import filesystem

LINE_BREAK_RUN = re.compile(r"[ \t]*\n[ \t\n]*")


class WhitespaceCollapsingLoader(filesystem.Loader):
    """Load templates from `DIRS`, replacing each run of whitespace that contains a line break with one space.

    Only the source changes, so variables keep their line breaks. A template that needs a literal one, as in
    `<pre>`, must write `&#10;`. A syntax error names its template and tag, but is always on line 1.
    """

    def get_contents(self, origin: Origin) -> str:
        """Return the template's source, with each line break and its indentation as one space."""
        return LINE_BREAK_RUN.sub(" ", super().get_contents(origin))
