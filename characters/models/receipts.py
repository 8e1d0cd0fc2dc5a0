"""Idempotency keys, so that a retried request from a − or + control is applied only once."""

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign

STEP_KEY_LENGTH = 32


class StepReceipt(models.Model):
    """The idempotency key of a processed stepper tap. It is not game state, so undo and export skip it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=STEP_KEY_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="unique_step_key")]
        indexes = [models.Index(fields=["campaign", "created_at"], name="step_receipt_age")]

    def __str__(self) -> str:
        return self.key
