"""The player character model, and the log of its rolls."""

from django.db import models

from campaigns.models import GameRow, HistoryRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_enum_choices,
    build_gm_notes_field,
    build_integer_field,
)
from characters.rules.checks import ArmorWeight
from characters.rules.types import Type

CYPHER = "cypher"
MAX_EDGE = 20


class Character(GameRow):
    """A player character. If `system` is not Cypher, that system's app stores its stats in a separate row."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # A Membership's primary key. It is not a foreign key, because memberships are outside the ledger.
    player_id = models.UUIDField(null=True, blank=True)
    system = models.CharField(max_length=20, default=CYPHER)
    descriptor = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="Such as Clever or Rugged."
    )
    type = models.CharField(max_length=10, choices=build_enum_choices(Type), default=Type.GLAIVE)
    focus = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="Such as Builds Tomorrow.")
    tier = build_integer_field(1, 1, 6)
    effort = build_integer_field(1, 0, 6, "Effort")
    xp = build_integer_field(0, 0, MAX_AMOUNT, "XP")
    shins = build_integer_field(0, 0, MAX_AMOUNT)
    might = build_integer_field(10, 1, 200)
    speed = build_integer_field(10, 1, 200)
    intellect = build_integer_field(10, 1, 200)
    might_edge = build_integer_field(0, -MAX_EDGE, MAX_EDGE, "Might Edge")
    speed_edge = build_integer_field(0, -MAX_EDGE, MAX_EDGE, "Speed Edge")
    intellect_edge = build_integer_field(0, -MAX_EDGE, MAX_EDGE, "Intellect Edge")
    armor_weight = models.CharField(
        "armor worn",
        max_length=10,
        choices=build_enum_choices(ArmorWeight),
        blank=True,
        default="",
        help_text="Each level of Speed Effort costs more in armor.",
    )
    might_spent = build_integer_field(0, 0, MAX_AMOUNT)
    speed_spent = build_integer_field(0, 0, MAX_AMOUNT)
    intellect_spent = build_integer_field(0, 0, MAX_AMOUNT)
    recoveries = build_integer_field(0, 0, 3)
    # XP from Gain Experience since the GM last awarded any.
    practice_xp = build_integer_field(0, 0, MAX_AMOUNT)
    rest_days = build_integer_field(0, 0, MAX_AMOUNT, "banked days of relaxation")
    rested_on = build_day_field()
    present = models.BooleanField(default=True, help_text="In the community and working for it.")
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = build_gm_notes_field()

    def __str__(self) -> str:
        return self.name

    @property
    def concept(self) -> str:
        """Its descriptor, type and focus as a phrase: "Clever Wright who Builds Tomorrow"."""
        noun = f"{self.descriptor} {self.get_type_display()}".strip()
        return f"{noun} who {self.focus}" if self.focus else noun


class CheckRoll(HistoryRow):
    """A logged check or recovery roll."""

    character_id = models.UUIDField()
    text = models.TextField()
    success = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.text
