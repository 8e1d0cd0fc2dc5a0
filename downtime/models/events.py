"""Models of community events, event table overrides and festivals."""

from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_gm_notes_field,
    build_integer_field,
)
from characters.models import Character
from communities.models import Community
from conflicts.models import Conflict


class Event(SecretRow):
    """A draft, or an open need or opportunity. The row is deleted when the event closes."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=30)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    draft = models.BooleanField(default=True)
    # The day on which it was drafted. Accepting it sets this to the day on which it opened.
    start_day = build_day_field()
    cause = build_integer_field(0, 0, 100)
    stage = models.CharField(max_length=20, blank=True)
    due = build_day_field()
    strikes = build_integer_field(0, 0, MAX_AMOUNT)
    story = models.TextField("what the table knows", max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = build_gm_notes_field()
    neighbour = models.ForeignKey(
        Community, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="neighbour involved"
    )
    champion = models.ForeignKey(
        Character,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="PC who takes the lead",
    )
    conflict = models.ForeignKey(Conflict, models.SET_NULL, null=True, blank=True, related_name="+")
    # The result of its last conflict. Only GMs see it.
    conflict_result = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_secret(self) -> bool:
        return self.draft or self.secret or self.community.secret

    @property
    def source(self) -> str:
        """The `Modifier.source` value of the modifiers that last while this event is open."""
        return f"event:{self.pk}"


class EventRange(GameRow):
    """The GM's override of one event kind's range on the d100 table.

    A `low` of 0 removes the kind from it.
    """

    kind = models.CharField(max_length=30)
    low = build_integer_field(0, 0, 100)
    high = build_integer_field(0, 0, 100)

    def __str__(self) -> str:
        return self.kind


class Festival(SecretRow):
    community = models.ForeignKey(Community, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    due = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def is_secret(self) -> bool:
        return self.secret or self.community.secret

    @property
    def source(self) -> str:
        """The `Modifier.source` value of this festival's health bonus."""
        return f"festival:{self.pk}"
