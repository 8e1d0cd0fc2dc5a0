"""Exports a campaign as one JSON file."""

import json
from base64 import b64encode
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder

from archive.campaign_file import file_format
from archive.campaign_file.file_format import Document
from campaigns.export import CAMPAIGN_FIELDS, ENTRY_FIELDS
from campaigns.models import Campaign, HistoryRow, Row
from campaigns.persistence import ledger
from campaigns.persistence.changes import Values, get_tracked_fields
from downtime.export import export_schedule
from maps.models import Picture


def export_campaign(campaign: Campaign) -> bytes:
    """Return the campaign file.

    Keys are renumbered, so a campaign and its imported copy give identical bytes.
    """
    with ledger.lock_game(campaign.pk) as game:
        document = _build_document(game.campaign)
    return file_format.replace_row_keys(
        _format_json(document) + "\n", document, lambda number, _: UUID(int=number, version=4)
    ).encode()


def _build_document(campaign: Campaign) -> Document:
    """Return the campaign file's content as a dict, with the original primary keys."""
    tables = {label: _fetch_rows(campaign, model) for label, model in file_format.get_row_models().items()}
    pictures = Picture.objects.filter(campaign=campaign).order_by("digest")
    return {
        "format": file_format.FORMAT,
        "version": file_format.VERSION,
        "campaign": {name: getattr(campaign, name) for name in CAMPAIGN_FIELDS},
        "schedule": export_schedule(campaign),
        "rows": {label: rows for label, rows in tables.items() if rows},
        "ledger": list(campaign.ledger.order_by("number").values(*ENTRY_FIELDS)),
        "pictures": [{"id": picture.pk, "data": b64encode(picture.data).decode()} for picture in pictures],
    }


def _fetch_rows(campaign: Campaign, model: type[Row]) -> list[Values]:
    """Return the exported field values of the campaign's rows of `model`, oldest first."""
    order = ("entry", "serial") if issubclass(model, HistoryRow) else ("serial",)
    rows = model._default_manager.filter(campaign=campaign).order_by(*order)
    return list(rows.values("id", *get_tracked_fields(model)))


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        """Encode a datetime with exactly three fractional digits, and other values as Django does."""
        # DjangoJSONEncoder omits a zero fraction, which a time can have after an import has truncated it.
        return o.isoformat(timespec="milliseconds") if isinstance(o, datetime) else super().default(o)


_encode_compact = _Encoder(ensure_ascii=False).encode


def _format_json(value: Any, indent: str = "") -> str:
    """Return `value` as JSON with one row on each line, so that files can be read and diffed."""
    inner = indent + "  "
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(inner + _encode_compact(item) for item in value) + f"\n{indent}]"
    if value and isinstance(value, dict):
        lines = (f"{inner}{json.dumps(name)}: {_format_json(item, inner)}" for name, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return _encode_compact(value)
