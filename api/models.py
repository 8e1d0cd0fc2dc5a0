"""The API token model."""

import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.models.fields import MAX_NAME_LENGTH


class Token(models.Model):
    """An API token that authenticates as `user`. Only a digest of its key is stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField("what it is for", max_length=MAX_NAME_LENGTH)
    may_write = models.BooleanField("it may queue tasks and advance time", default=False)
    digest = models.CharField(max_length=64, unique=True)
    made_at = models.DateTimeField(default=timezone.now)
    used_on = models.DateField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name
