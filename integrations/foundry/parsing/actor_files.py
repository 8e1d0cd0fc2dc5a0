"""Parsing of Foundry's exported JSON files into actors. An error names its location and cause."""

from collections.abc import Iterator
from typing import Any

from archive.campaign_file.reading import parse_json
from archive.campaign_file.validation import ArchiveValidationError, format_value
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from integrations.foundry.actors import ACTOR_KIND_LABELS, ActorBatch
from integrations.foundry.parsing.actor_fields import get_system_id, parse_actor
from integrations.foundry.parsing.documents import FoundryDocument, get_nested_value
from integrations.importing.text import strip_unprintable, truncate_line
from integrations.importing.uploads import MEGABYTE

MAX_UPLOAD_BYTES = 10 * MEGABYTE
MAX_ACTOR_COUNT, MAX_ITEM_COUNT, MAX_HTML_TAG_COUNT = 100, 10_000, 200_000
SUPPORTED_SYSTEM_IDS = ("cyphersystem", "numenera")


def parse_actor_files(files: list[tuple[str, bytes]]) -> ActorBatch:
    """Parse `files`, which are pairs of a file name and its content."""
    _validate_count(sum(data.count(b"<") for _, data in files), MAX_HTML_TAG_COUNT, "HTML tags")
    located_values = [
        located_value
        for name, data in files
        for located_value in _iter_actor_values(strip_unprintable(name), data)
    ]
    _validate_count(len(located_values), MAX_ACTOR_COUNT, "actors")
    item_lists = [get_nested_value(value, "items") for _, value in located_values]
    item_count = sum(len(item_list) for item_list in item_lists if isinstance(item_list, list))
    _validate_count(item_count, MAX_ITEM_COUNT, "items")
    batch = ActorBatch()
    for location, value in located_values:
        _validate_game_system(value, location)
        document = FoundryDocument(value, location)
        if document.type in ACTOR_KIND_LABELS:
            batch.actors.append(parse_actor(document))
        else:
            name = truncate_line(document.name, MAX_NAME_LENGTH)
            batch.left_out.append(f"{name} is of the type {format_value(document.type)}")
    if not batch.actors:
        causes = f": {format_list(batch.left_out[:5])}" * bool(batch.left_out)
        raise RuleViolationError(f"There is no PC, NPC or community to import{causes}.", "file")
    return batch


def _validate_count(count: int, max_count: int, plural_noun: str) -> None:
    if count > max_count:
        raise RuleViolationError(
            f"That is {count:,} {plural_noun}, and the limit is {max_count:,} at a time.", "file"
        )


def _iter_actor_values(file_name: str, data: bytes) -> Iterator[tuple[str, Any]]:
    """Yield the error location and the JSON value of each actor in one file."""
    try:
        value = parse_json(data)
    except RuleViolationError as error:
        raise RuleViolationError(f"{file_name} cannot be read. {error}", "file") from None
    if isinstance(value, list):
        yield from ((f"{file_name}, actor {number}", element) for number, element in enumerate(value, 1))
    else:
        yield file_name, value


def _validate_game_system(value: Any, location: str) -> None:
    """Raise if `value` is a campaign file, or names an unsupported Foundry game system."""
    if get_nested_value(value, "format") == "aldeia-campaign":
        raise ArchiveValidationError(
            location, "this is a whole campaign. Import it from your list of campaigns."
        )
    system = get_system_id(value)
    if system and system not in SUPPORTED_SYSTEM_IDS:
        raise ArchiveValidationError(
            location, f"it is for the game system {format_value(system)}, not the Cypher System or Numenera."
        )
