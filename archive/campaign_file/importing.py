"""Imports a campaign file as a new campaign, in one transaction."""

import json
from base64 import b64decode
from dataclasses import dataclass
from uuid import uuid5

from django.db import IntegrityError, transaction

from accounts.models import User
from archive.campaign_file import file_format, reading, smoke_check
from archive.campaign_file.file_format import Document
from archive.campaign_file.validation import ArchiveValidationError
from campaigns.models import Campaign, LedgerEntry, Membership
from campaigns.persistence.changes import BATCH_SIZE
from campaigns.rules.exceptions import RuleViolationError
from campaigns.services import memberships
from downtime.export import import_schedule
from maps.models import Picture
from maps.services import pictures

MEGABYTE = 1_000_000
MAX_UPLOAD_BYTES = 100 * MEGABYTE
MAX_FILE_BYTES = 1_000 * MEGABYTE


@dataclass(frozen=True)
class ImportResult:
    member: Membership
    warnings: list[str]


def validate_file_size(size: int, limit: int) -> None:
    if size > limit:
        raise RuleViolationError(
            f"That file is {size / MEGABYTE:,.1f} MB, and the limit is {limit // MEGABYTE:,} MB.", "file"
        )


def import_campaign(data: bytes, gm: User) -> ImportResult:
    """Validate the campaign file `data`, and create a new campaign from it with `gm` as GM."""
    document, warnings = reading.read_document(data)
    with transaction.atomic():
        member = memberships.create_empty_campaign(gm=gm, **document["campaign"])
        campaign = member.campaign
        text = file_format.replace_row_keys(
            json.dumps(document), document, lambda _, old: uuid5(campaign.pk, old)
        )
        _insert_document(campaign, json.loads(text))
        member.last_read_entry_number = campaign.revision
        member.save(update_fields=["last_read_entry_number"])
        smoke_check.run_smoke_check(member)
    return ImportResult(member, warnings)


def _insert_document(campaign: Campaign, document: Document) -> None:
    """Insert the rows, ledger, schedule and pictures of `document` into `campaign`."""
    for label, rows in document["rows"].items():
        model = file_format.get_row_models()[label]
        try:
            model._base_manager.bulk_create((model(campaign=campaign, **row) for row in rows), BATCH_SIZE)
        except IntegrityError as error:
            cause = str(error).splitlines()[0]
            raise ArchiveValidationError(
                f"rows.{label}", f"the database refuses one of these rows: {cause}."
            ) from None
    LedgerEntry.objects.bulk_create(
        (LedgerEntry(campaign=campaign, **entry) for entry in document["ledger"]), BATCH_SIZE
    )
    if document["schedule"]:
        import_schedule(campaign, document["schedule"])
    for picture in document["pictures"]:
        data = b64decode(picture["data"])
        Picture.objects.create(
            id=picture["id"], campaign=campaign, data=data, digest=pictures.compute_digest(data)
        )
