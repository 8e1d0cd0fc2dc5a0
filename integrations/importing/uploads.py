"""Storage of a parsed upload between its preview and its import."""

import json
from datetime import timedelta
from typing import Any, cast
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from campaigns.models import Membership
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from integrations.models import Upload

MEGABYTE = 1_000_000
UPLOAD_LIFETIME = timedelta(days=1)
EXPIRED_UPLOAD_MESSAGE = (
    "That file has been imported already, or its preview is out of date. Choose it again."
)


def validate_total_size(files: list[UploadedFile[Any]], max_bytes: int) -> None:
    if (size := sum(file.size or 0 for file in files)) > max_bytes:
        raise RuleViolationError(format_size_error(size, max_bytes), "file")


def format_size_error(size: int | None, max_bytes: int) -> str:
    """Return the message for an upload over `max_bytes`. `size` is None if the total is unknown."""
    size_text = "too large" if size is None else f"{size / MEGABYTE:,.1f} MB"
    return f"That is {size_text}, and the limit is {max_bytes / MEGABYTE:g} MB."


def store_upload(game: Game, purpose: str, content: Any) -> Upload:
    """Store `content` as the member's only upload for `purpose`, and delete all expired uploads."""
    member = cast(Membership, game.member)
    Upload.objects.filter(made_at__lt=timezone.now() - UPLOAD_LIFETIME).delete()
    Upload.objects.filter(member=member, purpose=purpose).delete()
    return Upload.objects.create(member=member, purpose=purpose, content=json.dumps(content))


def find_upload(game: Game, purpose: str, pk: UUID) -> Upload | None:
    """Return the viewer's own stored upload `pk` for `purpose`, or None."""
    return Upload.objects.filter(member=game.member, purpose=purpose, pk=pk).first()
