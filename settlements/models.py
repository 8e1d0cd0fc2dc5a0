"""Models of settlements, their contents, the party's visits and edited roll tables."""

from django.db import models

from campaigns.models import GameRow, HistoryRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_enum_choices,
    build_integer_field,
)
from communities.models import Community
from communities.models.community import MAX_POPULATION
from settlements.rules import sizes, trouble
from settlements.rules.generation import LEADERSHIP, LOOKS
from settlements.rules.roll_tables import RollTable, split_headline
from settlements.rules.visit import Complication, LocationKind

SETTLEMENTS = "settlements"
ENTRY_LENGTH = 500
ENTRY_HELP = "Put a headline before a colon, as in “Red horizon: The iron wind is coming.”"
TABLE_CHOICES = [(table.value, table.label) for table in RollTable]
TIER_CHOICES = [(tier, sizes.format_tier(tier)) for tier in range(sizes.ABANDONED_TIER, sizes.MAX_TIER + 1)]


class Settlement(SecretRow):
    # When set, that row holds the name, population, secrecy and abandonment: see `place`.
    community = models.OneToOneField(Community, models.SET_NULL, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    population = build_integer_field(100, 0, MAX_POPULATION)
    size = models.CharField(
        max_length=10, choices=build_enum_choices(sizes.Size), default=sizes.Size.VILLAGE.value
    )
    wealth = build_integer_field(0, -2, 2)
    tier = models.SmallIntegerField(
        default=2, choices=TIER_CHOICES, help_text="Its wealth, which decides who works here."
    )
    status = build_integer_field(0, -10, 10)
    unstable = models.BooleanField(default=False)
    leadership = models.CharField(
        max_length=20, choices=[(word, word) for word in LEADERSHIP], default="Fair"
    )
    look = models.CharField(max_length=20, choices=[(word, word) for word in LOOKS], default="Ordinary")
    shift = models.TextField("present shift", max_length=ENTRY_LENGTH, blank=True)
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = models.TextField(
        "GM notes", max_length=MAX_TEXT_LENGTH, blank=True, help_text="Only GMs see them."
    )
    # A draft is generated but not yet kept. `locked` lists, space-separated, the parts that a reroll
    # preserves.
    draft = models.BooleanField(default=False)
    locked = models.CharField(max_length=100, blank=True)

    def __str__(self) -> str:
        return self.place.name

    @property
    def place(self) -> Community | Settlement:
        """The row that holds its name, population and secrecy: its community if linked, or itself."""
        return self.community or self

    @property
    def is_secret(self) -> bool:
        return self.draft or self.place.secret

    @property
    def standing(self) -> trouble.SettlementStanding:
        """Its tier and instability. Abandoned with its community, it keeps `tier` for a revival."""
        is_abandoned = self.community and self.community.is_abandoned
        return trouble.SettlementStanding(sizes.ABANDONED_TIER if is_abandoned else self.tier, self.unstable)

    @property
    def is_haven(self) -> bool:
        """Whether time spent here adds no tension: status 0 or more, and not abandoned."""
        return trouble.is_haven(self.status, self.standing.tier)

    @property
    def summary(self) -> str:
        """Its size, population, look and leadership, as one line of text."""
        size, people = self.get_size_display(), f"{self.place.population:,}"
        if self.community and self.community.is_abandoned:
            return f"{size}, {self.community.population_label} · {self.look}"
        if self.standing.abandoned:
            return f"{size}, once home to {people} · {self.look}"
        return f"{size} of {people} · {self.look} · {self.leadership} leadership"

    @property
    def numeral(self) -> str:
        """Its tier as "0" or a Roman numeral, or a dash if it is abandoned."""
        return "–" if self.standing.abandoned else sizes.NUMERALS[self.tier]


class SettlementDetail(GameRow):
    """A row in a settlement whose `text` is "Headline: detail", from a roll table or the GM."""

    settlement = models.ForeignKey(Settlement, models.CASCADE, related_name="+")
    text = models.TextField("description", max_length=ENTRY_LENGTH, help_text=ENTRY_HELP)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return split_headline(self.text)[0]

    @property
    def detail(self) -> str:
        """The part of `text` after its headline."""
        return split_headline(self.text)[1]

    @property
    def is_secret(self) -> bool:
        return super().is_secret or self.settlement.is_secret


class District(SettlementDetail):
    """A district of a settlement. Its `text` describes its venture."""

    capacity = build_integer_field(4, 1, 20, "locations to find")


class Location(SettlementDetail, SecretRow):
    district = models.ForeignKey(District, models.SET_NULL, null=True, blank=True, related_name="+")
    kind = models.CharField(
        max_length=20, choices=build_enum_choices(LocationKind), default=LocationKind.FEATURE.value
    )
    table = models.CharField(
        "what is there", max_length=20, choices=TABLE_CHOICES, default=RollTable.SIGHT.value
    )


class Trouble(SettlementDetail, SecretRow):
    location = models.ForeignKey(Location, models.SET_NULL, null=True, blank=True, related_name="+")
    marks = build_integer_field(0, 0, 100)
    helped = build_integer_field(0, 0, 100, "marks cancelled")

    @property
    def track(self) -> trouble.Track:
        return trouble.Track(self.marks, self.helped)

    @track.setter
    def track(self, track: trouble.Track) -> None:
        self.marks, self.helped = track.marks, track.helped


class Party(GameRow):
    """The party's current settlement, and the state that persists between visits.

    At most one per campaign.
    """

    settlement = models.ForeignKey(Settlement, models.SET_NULL, null=True, blank=True, related_name="+")
    visits = build_integer_field(0, 0, MAX_AMOUNT)
    tension = build_integer_field(0, 0, 11, "dice in the Tension Pool")
    fatigue = build_integer_field(0, 0, MAX_AMOUNT, "Fatigue")
    day = models.PositiveIntegerField(default=0)
    watch = build_integer_field(0, 0, 11)

    class Meta:
        verbose_name_plural = "parties"

    def __str__(self) -> str:
        return "the party"


class VisitLogEntry(HistoryRow):
    """One action in a visit's log, and its result."""

    visit = models.PositiveIntegerField()
    # No foreign key: the log outlives its settlement, and then shows `settlement_name`.
    settlement_id = models.UUIDField(null=True, blank=True)
    settlement_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    action = models.TextField()
    found = models.TextField(blank=True)
    kind = models.CharField(max_length=20, choices=build_enum_choices(LocationKind), blank=True)
    faces = models.CharField(max_length=30, blank=True)
    complication = models.CharField(max_length=20, choices=build_enum_choices(Complication), blank=True)
    effect = models.TextField(blank=True)

    class Meta(HistoryRow.Meta):
        verbose_name = "action on a visit"
        verbose_name_plural = "actions on visits"

    def __str__(self) -> str:
        return self.action


class TableEntry(GameRow):
    """One line of a table that the GM has edited. Lines are in `serial` order, and equally likely."""

    table = models.CharField(max_length=20, choices=TABLE_CHOICES)
    text = models.TextField(max_length=ENTRY_LENGTH)

    class Meta:
        verbose_name_plural = "table entries"

    def __str__(self) -> str:
        return self.text
