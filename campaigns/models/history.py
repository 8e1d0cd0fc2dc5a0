"""The ledger entry and chronicle entry models."""

from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.text import Truncator

from campaigns.models.campaign import Campaign, Membership
from campaigns.models.fields import MAX_LINE_LENGTH, MAX_TEXT_LENGTH
from campaigns.models.rows import HistoryRow


class LedgerEntry(models.Model):
    """One committed write to a game, with the changes needed to revert it. Players read only their own."""

    class State(models.TextChoices):
        DONE = "done"
        UNDONE = "undone"
        # The record of an undo, a redo or an import, which is not itself undone.
        REMARK = "remark"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="ledger")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.DONE)
    summary = models.TextField()
    actor = models.CharField(max_length=150, blank=True)
    day = models.PositiveIntegerField()
    made_at = models.DateTimeField(default=timezone.now)
    scheduled = models.BooleanField(default=False)
    changes = models.JSONField(default=list, encoder=DjangoJSONEncoder)
    author = models.ForeignKey(Membership, models.SET_NULL, null=True, blank=True, related_name="+")
    has_rolls = models.BooleanField(default=True)
    # While it is undone: what its undo really changed, after merging with later entries. Redo inverts this.
    undo_changes = models.JSONField(default=list, encoder=DjangoJSONEncoder)
    # The number of the entry that last undid or redid it, or else its own, and its index within that revert.
    toggled_in = models.PositiveIntegerField(default=0)
    toggle_index = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="ledger_in_order")]
        indexes = [
            models.Index(fields=["campaign", "toggled_in", "toggle_index"]),
            models.Index(fields=["campaign", "state", "toggled_in", "toggle_index"]),
        ]

    def __str__(self) -> str:
        return self.summary

    @property
    def is_done(self) -> bool:
        """Whether the entry's changes are in effect, so that it can be undone."""
        return self.state == self.State.DONE

    @property
    def toggle_order(self) -> tuple[int, int]:
        """A sort key for when the entry was last made, undone or redone."""
        return self.toggled_in, self.toggle_index

    @property
    def latest_changes(self) -> list[Any]:
        """The row diffs that it last applied: `changes` if it is done, or else `undo_changes`."""
        latest: list[Any] = self.changes if self.is_done else self.undo_changes
        return latest


class Tone(models.TextChoices):
    PLAIN = "plain"
    GOOD = "good"
    BAD = "bad"


class ChronicleEntry(HistoryRow):
    """One line of the chronicle."""

    text = models.TextField(max_length=MAX_TEXT_LENGTH)
    icon = models.CharField(max_length=30, default="scroll-text")
    tone = models.CharField(max_length=10, choices=Tone, default=Tone.PLAIN)
    topic = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return Truncator(self.text).chars(MAX_LINE_LENGTH)
