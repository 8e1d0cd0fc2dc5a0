"""Models for an upload that awaits its import, and for a row's link to a Foundry actor."""

import uuid

from django.db import models
from django.utils import timezone

from campaigns.models import GameRow, Membership
from campaigns.models.fields import MAX_LINE_LENGTH, MAX_NAME_LENGTH
from integrations.foundry.merge_base import validate_merge_base


class Upload(models.Model):
    """The parsed content of an uploaded file, stored between the preview and the import."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    purpose = models.CharField(max_length=20)
    content = models.TextField()
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"An upload of {self.purpose}"


class ActorLink(GameRow):
    """Links a row to the Foundry actor that it was imported from, so that either can be renamed."""

    # A character, community, resident or force. `remove_actor_links` removes the link with it.
    row_id = models.UUIDField()
    actor_id = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    name = models.CharField(max_length=MAX_LINE_LENGTH)
    base = models.JSONField(default=dict, blank=True, validators=[validate_merge_base])

    def __str__(self) -> str:
        return self.name

    @property
    def is_secret(self) -> bool:
        return True
