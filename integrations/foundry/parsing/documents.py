"""Access to the values of a Foundry actor or item, whose JSON paths vary by game system and version."""

import re
from typing import Any

from archive.campaign_file.validation import MAX_INTEGER, ArchiveValidationError, format_value, require_type
from campaigns.models.fields import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from integrations.foundry.parsing import html
from integrations.importing.text import build_match_key, strip_unprintable

INTEGER_PATTERN = re.compile(r"([-+]?\d{1,9})(?:\.0*)?", re.ASCII)
# Markup and embedded images can be many times the length of the text.
MAX_HTML_LENGTH = 50 * MAX_TEXT_LENGTH


def get_nested_value(value: Any, path: str) -> Any:
    """Return the value at the dotted `path` in nested dicts, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def parse_integer(value: object) -> int | None:
    """Return `value` as an integer of at most nine digits, or None if it is not one."""
    match = INTEGER_PATTERN.fullmatch(str(value).strip().replace("−", "-"))
    return int(match[1]) if match else None


class FoundryDocument:
    """The JSON of one actor or item. Each getter takes the `paths` to try, newest format first."""

    def __init__(self, value: Any, location: str) -> None:
        self.raw = require_type(value, dict, location)
        self.name = " ".join(
            strip_unprintable(require_type(value.get("name"), str, f"{location}, name")).split()
        )
        if not self.name:
            raise ArchiveValidationError(f"{location}, name", "it is empty.")
        raw_type = require_type(value.get("type"), str, f"{location}, type")
        self.type = build_match_key(raw_type)
        # Foundry 10 renamed `data` to `system`.
        self.root = "data" if "data" in value and "system" not in value else "system"
        self.body = require_type(value.get(self.root), dict, f"{location}, {self.root}")
        # Until it is migrated, a 1.x document has the new paths too, but holding only their defaults.
        self.prefers_legacy_paths = self.body.get("version") == 1 or raw_type in {"PC", "NPC", "Community"}
        self.location = location
        # Players read error messages too, so they must not name an unidentified item.
        self.location = f"{location} ({format_value(self.get_public_name())})"

    @property
    def id(self) -> str:
        """The document's Foundry id, from `_id` or else its export source, or "".

        Export Data drops an actor's `_id`, and only later releases of Foundry note it in `_stats`.
        """
        value = self.raw.get("_id") or get_nested_value(self.raw, "_stats.exportSource.uuid")
        return strip_unprintable(value).rpartition(".")[2][:MAX_NAME_LENGTH] if isinstance(value, str) else ""

    @property
    def is_unidentified(self) -> bool:
        """Whether Foundry marks the item as not identified, which hides its name from players."""
        return self.find_value("basic.identified", "identified")[1] in (False, "false")

    def get_public_name(self) -> str:
        """Return the name that players see, which is a placeholder for an unidentified item."""
        if self.is_unidentified:
            return self.get_line("settings.general.nameUnidentified") or f"Unidentified {self.type}"
        return self.name

    def find_value(self, *paths: str) -> tuple[str, Any]:
        """Return the error location and the value of the first of `paths` that is not blank."""
        for path in reversed(paths) if self.prefers_legacy_paths else paths:
            value = get_nested_value(self.body, path)
            if value is not None and not isinstance(value, dict) and str(value).strip():
                return f"{self.location}, {self.root}.{path}", value
        return f"{self.location}, {self.root}.{paths[0]}", None

    def get_integer(self, *paths: str) -> int | None:
        """Return the integer at `paths`, or None if it is blank. Raise for any other value."""
        location, value = self.find_value(*paths)
        if (number := parse_integer(value)) is None and value is not None:
            raise ArchiveValidationError(
                location, f"expected a whole number below {MAX_INTEGER:,}, found {format_value(value)}."
            )
        return number

    def require_integer(self, label: str, *paths: str) -> int:
        """Return the integer at `paths`, or raise an error that names `label`."""
        if (number := self.get_integer(*paths)) is None:
            raise ArchiveValidationError(
                self.location,
                f"it has no {label}, which is looked for at {', '.join(paths)}. "
                "Only actors of the Cypher System and Numenera game systems can be read.",
            )
        return number

    def get_line(self, *paths: str) -> str:
        """Return the first value at `paths` as one line of text, or "" if all are blank."""
        location, value = self.find_value(*paths)
        if isinstance(value, list):
            raise ArchiveValidationError(location, "expected text, found a list.")
        return "" if value is None else " ".join(strip_unprintable(str(value)).split())

    def get_paragraphs(self, *paths: str) -> html.Paragraphs:
        """Return the public and secret paragraphs of the HTML at all of `paths`, concatenated."""
        paragraphs = html.Paragraphs([], [])
        for path in paths:
            location, value = self.find_value(path)
            if value is None:
                continue
            if len(require_type(value, str, location)) > MAX_HTML_LENGTH:
                raise ArchiveValidationError(
                    location, f"it has {len(value):,} characters, and the limit is {MAX_HTML_LENGTH:,}."
                )
            public, secret = html.extract_paragraphs(value)
            paragraphs.public.extend(public)
            paragraphs.secret.extend(secret)
        return paragraphs
