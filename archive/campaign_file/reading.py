"""Parses and validates a campaign file. Each error gives the JSON path and the cause."""

import json
from base64 import b64decode
from collections import Counter
from typing import Any

from django.db.models import Model

from archive.campaign_file import file_format, format_upgrades
from archive.campaign_file.file_format import Document
from archive.campaign_file.foreign_keys import RowReference, iter_references
from archive.campaign_file.validation import (
    MAX_NESTING_DEPTH,
    ArchiveValidationError,
    Fields,
    format_value,
    require_object,
    require_type,
    require_uuid,
    validate_row,
)
from campaigns.export import CAMPAIGN_FIELDS, ENTRY_FIELDS
from campaigns.models import Campaign, HistoryRow, LedgerEntry, World
from campaigns.persistence.changes import Change, Values, get_tracked_fields
from campaigns.persistence.upgrading.stored_campaign import CHANGE_LISTS
from campaigns.rules.exceptions import RuleViolationError
from downtime.export import SCHEDULE_FIELDS
from downtime.models import Schedule
from maps.services import pictures

MAX_ROWS = 1_000_000
MAX_WARNINGS = 3
SECTIONS = {"format", "version", "campaign", "schedule", "rows", "ledger", "pictures"}
State = LedgerEntry.State


def read_document(data: bytes) -> tuple[Document, list[str]]:
    """Return the validated document in the current format, and warnings about disabled ledger entries."""
    document = parse_json(data)
    _validate_version(document)
    require_object(document, SECTIONS, "the top of the file")
    _validate_record(document["campaign"], Campaign, CAMPAIGN_FIELDS, "campaign")
    if document["schedule"] is not None:
        _validate_record(document["schedule"], Schedule, SCHEDULE_FIELDS, "schedule")
    require_type(document["rows"], dict, "rows")
    require_type(document["ledger"], list, "ledger")
    format_upgrades.upgrade_document(document)
    revision = document["campaign"]["revision"]
    _validate_rows(document["rows"], revision)
    _validate_ledger(document["ledger"], revision)
    _validate_pictures(require_type(document["pictures"], list, "pictures"))
    return document, _disable_invalid_entries(document["ledger"])


def parse_json(data: bytes) -> Any:
    """Parse `data`. Invalid JSON or a duplicate key raises a user-facing `RuleViolationError`."""
    try:
        return json.loads(data, object_pairs_hook=_reject_duplicate_keys)
    except json.JSONDecodeError as error:
        is_truncated = error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip()
        cause = (
            "the file ends too soon. It may have been cut off." if is_truncated else f"not JSON. {error.msg}."
        )
        raise ArchiveValidationError(f"line {error.lineno}, column {error.colno}", cause) from None
    except UnicodeDecodeError as error:
        raise ArchiveValidationError(
            f"byte {error.start:,}", "this is not UTF-8 text. Save the file as UTF-8."
        ) from None
    except RecursionError:
        raise RuleViolationError(f"The file is nested more than {MAX_NESTING_DEPTH} deep.", "file") from None
    except ValueError:
        raise RuleViolationError("The file holds a number with thousands of digits.", "file") from None


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> Values:
    parsed_object = dict(pairs)
    if len(parsed_object) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ArchiveValidationError(
            f"the object that starts with {format_value(pairs[0][0])}: {format_value(pairs[0][1])}",
            f"{format_value(name)} is given twice.",
        )
    return parsed_object


def _validate_version(document: Any) -> None:
    """Raise unless `document` is a campaign file in a format version that this release reads."""
    if isinstance(document, dict) and document.keys() >= {"name", "type", "items"}:
        raise RuleViolationError(
            "This is a Foundry actor. Open a campaign, and import it under New character.", "file"
        )
    if not isinstance(document, dict) or document.get("format") != file_format.FORMAT:
        raise ArchiveValidationError(
            "format", f'this is not an Aldeia campaign, which has "format": "{file_format.FORMAT}".'
        )
    version = require_type(document.get("version"), int, "version")
    if not 1 <= version <= file_format.VERSION:
        advice = " Upgrade Aldeia to open it." if version > 0 else ""
        raise ArchiveValidationError(
            "version",
            f"the file is format {format_value(version)}, "
            f"and this release reads up to format {file_format.VERSION}.{advice}",
        )


def _validate_record(value: Any, model: type[Model], names: tuple[str, ...], json_path: str) -> None:
    """Raise unless `value` is an object with exactly the fields `names`, valid for `model`."""
    fields: Fields = {field.name: field for field in model._meta.concrete_fields}
    validate_row(require_object(value, set(names), json_path), fields, json_path, is_complete=False)


def _validate_rows(tables: Values, revision: int) -> None:
    """Validate the row counts of `tables`, and each row's id, field values and foreign keys."""
    for label, rows in tables.items():
        if label not in file_format.get_row_models():
            raise ArchiveValidationError(
                "rows", f"{format_value(label)} is not a kind of row that this release knows."
            )
        require_type(rows, list, f"rows.{label}")
    if (row_count := sum(map(len, tables.values()))) > MAX_ROWS:
        raise ArchiveValidationError("rows", f"there are {row_count:,} rows, and the limit is {MAX_ROWS:,}.")
    if (world_count := len(tables.get(World._meta.label_lower, []))) != 1:
        raise ArchiveValidationError(
            f"rows.{World._meta.label_lower}", f"a campaign has one world, not {world_count}."
        )
    located_rows = [
        (label, row, f"rows.{label}[{index}]")
        for label, rows in tables.items()
        for index, row in enumerate(rows)
    ]
    rows_by_reference: dict[RowReference, Values] = {}
    for label, row, json_path in located_rows:
        model, values = file_format.get_row_models()[label], dict(require_type(row, dict, json_path))
        reference = (label, require_uuid(values.pop("id", None), f"{json_path}.id"))
        if reference in rows_by_reference:
            raise ArchiveValidationError(f"{json_path}.id", "an earlier row has the same id.")
        validate_row(values, get_tracked_fields(model), json_path)
        if issubclass(model, HistoryRow) and values.get("entry", 0) > revision:
            raise ArchiveValidationError(
                f"{json_path}.entry", f"{values['entry']} is past the campaign’s revision, {revision}."
            )
        rows_by_reference[reference] = values
    for label, row, json_path in located_rows:
        for name, target in iter_references(label, row):
            if target not in rows_by_reference:
                raise ArchiveValidationError(f"{json_path}.{name}", f"no {target[0]} has the id {target[1]}.")


def _validate_ledger(entries: list[Any], revision: int) -> None:
    """Validate each entry's fields, and that the numbers increase and do not exceed `revision`."""
    previous_number = 0
    for index, entry in enumerate(entries):
        json_path = f"ledger[{index}]"
        _validate_record(entry, LedgerEntry, ENTRY_FIELDS, json_path)
        if not previous_number < entry["number"] <= revision:
            raise ArchiveValidationError(
                f"{json_path}.number",
                f"it must be above {previous_number} and at most the revision, {revision}.",
            )
        if not entry["number"] <= entry["toggled_in"] <= revision:
            raise ArchiveValidationError(
                f"{json_path}.toggled_in", f"it must be from the entry’s number to the revision, {revision}."
            )
        previous_number = entry["number"]


def _validate_pictures(picture_records: list[Any]) -> None:
    seen_ids = set()
    for index, picture in enumerate(picture_records):
        json_path = f"pictures[{index}]"
        require_object(picture, {"id", "data"}, json_path)
        if require_uuid(picture["id"], f"{json_path}.id") in seen_ids:
            raise ArchiveValidationError(f"{json_path}.id", "an earlier picture has the same id.")
        seen_ids.add(picture["id"])
        text = require_type(picture["data"], str, f"{json_path}.data")
        try:
            pictures.validate_stored_picture(b64decode(text, validate=True))
        except ValueError, RuleViolationError:
            raise ArchiveValidationError(
                f"{json_path}.data", "this is not a map picture: WebP, in base64."
            ) from None


def _disable_invalid_entries(entries: list[Values]) -> list[str]:
    """Disable undo and redo of each ledger entry with an invalid change, and return warnings."""
    warnings = []
    for entry in entries:
        try:
            for change in (change for name in CHANGE_LISTS for change in entry[name]):
                _validate_change(change, f"ledger entry {entry['number']}")
        except ArchiveValidationError as error:
            if entry["state"] != State.REMARK:
                warnings.append(f"One of the ledger’s entries can no longer be undone or redone. {error}")
            entry["state"] = State.REMARK
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"The same holds for {len(warnings) - MAX_WARNINGS:,} more."]
    return warnings


def _validate_change(change: Change, json_path: str) -> None:
    """Raise unless the ledger diff `change` is possible for its model and has valid values."""
    model, sides = file_format.get_row_models().get(change["model"]), [change["before"], change["after"]]
    if model is None or (model is World and None in sides) or sides == [None, None]:
        raise ArchiveValidationError(json_path, f"no entry can make that change to {change['model']}.")
    for values in sides:
        if values is not None:
            validate_row(
                values,
                get_tracked_fields(model),
                f"{json_path}, {change['model']}",
                is_complete=None in sides,
            )
