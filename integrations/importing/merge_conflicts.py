"""What the importers' three-way merges share: conflicts, and ways to combine two changes to one value."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from hashlib import sha256
from typing import NamedTuple

from campaigns.models.fields import MAX_AMOUNT
from integrations.importing.text import format_value, normalize_whitespace

# Each is a form field, and Django refuses a request with more than 1,000.
MAX_LISTED_CONFLICTS = 250
PREFER_INCOMING_FIELD = "prefer_incoming"


class Resolution(StrEnum):
    LOCAL = auto()
    INCOMING = auto()
    BOTH = auto()


class ConflictOption(NamedTuple):
    resolution: Resolution
    text: str


@dataclass(frozen=True)
class MergeConflict:
    field_name: str
    label: str
    options: list[ConflictOption]
    selected: Resolution


class ConflictResolver:
    """Resolves the conflicts of one actor or row from the preview's `form_data`, and collects them."""

    def __init__(self, form_data: Mapping[str, object], scope: str, conflicts: list[MergeConflict]) -> None:
        self.form_data, self.scope, self.conflicts = form_data, scope, conflicts

    def resolve_conflict(
        self, label: str, options: Mapping[Resolution, object], default: Resolution = Resolution.LOCAL
    ) -> Resolution:
        """Return the user's choice among `options`, which give the value that each would store."""
        # The name depends on the values, so a choice lapses if one of them changes after the preview.
        identity = repr((self.scope, label, [str(value) for value in options.values()]))
        field_name = f"conflict-{sha256(identity.encode()).hexdigest()[:16]}"
        field_name += "-" * sum(other.field_name.startswith(field_name) for other in self.conflicts)
        submitted = self.form_data.get(field_name)
        selected = next((resolution for resolution in options if resolution == submitted), default)
        if self.form_data.get(PREFER_INCOMING_FIELD):
            selected = Resolution.INCOMING
        conflict_options = [
            ConflictOption(resolution, format_value(value)) for resolution, value in options.items()
        ]
        self.conflicts.append(MergeConflict(field_name, label, conflict_options, selected))
        return selected

    def choose_value[T](
        self, label: str, local: T, incoming: T, combined: T | None = None, *, prefer_combined: bool = True
    ) -> T:
        """Resolve a conflict between two values. `combined` holds both changes, or is None if none can."""
        options = {Resolution.LOCAL: local, Resolution.INCOMING: incoming}
        if combined is not None and combined not in (local, incoming):
            options[Resolution.BOTH] = combined
        matches = (
            resolution for resolution, value in options.items() if prefer_combined and value == combined
        )
        default = Resolution.LOCAL if combined is None else next(matches, Resolution.LOCAL)
        return options[self.resolve_conflict(label, options, default)]

    def confirm_incoming(self, label: str, local_text: str, incoming_text: str) -> bool:
        """Resolve a conflict over whether a row exists. By default the local state stays."""
        options = {Resolution.LOCAL: local_text, Resolution.INCOMING: incoming_text}
        return self.resolve_conflict(label, options) is Resolution.INCOMING


def truncate_conflicts(conflict_lists: Iterable[list[MergeConflict]]) -> dict[str, int]:
    """Cut the lists to `MAX_LISTED_CONFLICTS` in all, and return the context of merge_summary.html."""
    count = 0
    for conflicts in conflict_lists:
        remaining = max(MAX_LISTED_CONFLICTS - count, 0)
        count += len(conflicts)
        del conflicts[remaining:]
    return {"conflict_count": count, "unlisted_conflict_count": max(count - MAX_LISTED_CONFLICTS, 0)}


def combine_counts(
    base: int | None, local: int, incoming: int, minimum: int = 0, maximum: int = MAX_AMOUNT
) -> int | None:
    """Return `base` plus both differences, or None if `base` is unknown or the sum is out of range."""
    if base is None:
        return None
    total = local + incoming - base
    return total if minimum <= total <= maximum else None


def split_paragraphs(text: str) -> list[str]:
    return [part.strip("\r\n") for part in re.split(r"\n\s*\n", text) if part.strip()]


def merge_paragraphs(base: Iterable[str], local: str, incoming: list[str]) -> str:
    """Apply to `local` the paragraphs that `incoming` adds to `base` and those that it removes from it."""
    base_keys = {*map(normalize_whitespace, base)}
    incoming_by_key = {normalize_whitespace(paragraph): paragraph for paragraph in incoming}
    removed_keys = base_keys - incoming_by_key.keys()
    original = split_paragraphs(local)
    merged = [paragraph for paragraph in original if normalize_whitespace(paragraph) not in removed_keys]
    keys = [*map(normalize_whitespace, merged)]
    removed_indexes = (i for i, text in enumerate(original) if normalize_whitespace(text) in removed_keys)
    index = next(removed_indexes, len(merged))
    for key, paragraph in incoming_by_key.items():
        if key in keys:
            index = keys.index(key) + 1
        elif key not in base_keys:
            merged.insert(index, paragraph)
            keys.insert(index, key)
            index += 1
    return local if merged == original else "\n\n".join(merged)
