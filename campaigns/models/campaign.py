"""Campaigns, memberships and invites. They are not game rows, so undo does not affect them."""

import secrets
import uuid
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models.fields import MAX_NAME_LENGTH

if TYPE_CHECKING:
    from campaigns.models.history import LedgerEntry


def generate_token() -> str:
    return secrets.token_urlsafe(18)


class Campaign(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    slug = models.SlugField(max_length=70, unique=True)
    revision = models.PositiveIntegerField(default=0)
    # The cache version of each model's table: a token that changes with every write to that table.
    cache_versions = models.JSONField(default=dict, blank=True)
    dice_secret = models.CharField(max_length=64, default=generate_token)
    # Null while the shared link is off.
    share_token = models.CharField(max_length=64, default=generate_token, null=True, unique=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaigns:home", args=[self.slug])

    @property
    def shared_path(self) -> str:
        """The URL path of the public board, or "" while sharing is disabled."""
        return reverse("campaigns:shared", args=[self.share_token]) if self.share_token else ""


class Role(models.TextChoices):
    GM = "gm", "GM"
    CO_GM = "co_gm", "Co-GM"
    PLAYER = "player", "Player"


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # The number of the last ledger entry whose news this member has read.
    last_read_entry_number = models.PositiveIntegerField(default=0)
    # The numbers of this member's entries that someone else has undone, until the member dismisses them.
    undo_notices = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")]

    def __str__(self) -> str:
        return self.user.username

    @property
    def is_gm(self) -> bool:
        """Whether the role is GM or co-GM."""
        return self.role != Role.PLAYER

    @property
    def undone_entries(self) -> list[LedgerEntry]:
        """The entries that `undo_notices` lists."""
        entries = self.campaign.ledger.filter(author=self, number__in=self.undo_notices)
        return list(entries.order_by("number").defer("changes", "undo_changes"))


class InviteQuerySet(models.QuerySet["Invite"]):
    def filter_unexpired(self) -> InviteQuerySet:
        """Return the invites that have not expired and whose campaign is not deleted."""
        return self.filter(expires_at__gt=timezone.now(), campaign__deleted_at=None)


class Invite(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    token = models.CharField(max_length=64, default=generate_token, unique=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    expires_at = models.DateTimeField()
    # The character that the new member will play. It is no foreign key, because `characters` is a higher app.
    character_id = models.UUIDField(null=True, blank=True)
    note = models.CharField(max_length=100, blank=True)

    objects = InviteQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.get_role_display()} invite"

    def get_absolute_url(self) -> str:
        return reverse("campaigns:join", args=[self.token])

    @property
    def single_use(self) -> bool:
        """Whether accepting the invite deletes it: it grants a GM role or assigns a character."""
        return self.role != Role.PLAYER or self.character_id is not None
