"""The community model, a PC's allegiance to a community, and its common stock."""

from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_integer_field,
)
from campaigns.rules.text_formatting import format_count
from characters.models import Character, Stock
from communities.rules.stats import Stat

MAX_POPULATION = 100_000_000


class Standing(models.TextChoices):
    FOSTERED = "fostered"
    NEIGHBOUR = "neighbour"
    SATELLITE = "satellite"


class Fate(models.TextChoices):
    DISPLACED = "displaced"
    GHOST_TOWN = "ghost_town", "Ghost town"
    RAZED = "razed"
    WITHERED = "withered"
    DISSOLVED = "dissolved"


class Community(SecretRow):
    """A place. A linked settlement or morale group reads its name, population and fate from this row."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    standing = models.CharField(
        max_length=10,
        choices=Standing,
        default=Standing.FOSTERED,
        help_text="The PCs work for a fostered community, and events are rolled for it.",
    )
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="satellite of"
    )
    is_base = models.BooleanField("still a base", default=False, help_text="A base has no rank or stats yet.")
    base_rank = build_integer_field(1, 0, 10)
    population = build_integer_field(0, 0, MAX_POPULATION)
    population_millionths = build_integer_field(0, 0, MAX_AMOUNT)
    health_lost = build_integer_field(0, 0, MAX_AMOUNT)
    infrastructure_lost = build_integer_field(0, 0, MAX_AMOUNT)
    fate = models.CharField(max_length=10, choices=Fate, blank=True)
    rebuilding = models.BooleanField(default=False)
    food_days = build_integer_field(0, 0, MAX_AMOUNT, "days of food")
    water_days = build_integer_field(0, 0, MAX_AMOUNT, "days of water")
    sustenance = models.BooleanField(default=False)
    materials = models.BooleanField(default=False)
    housing = models.BooleanField(default=False)
    ready_since = build_day_field()
    # The day on which a ready base stopped meeting its requirements. Null once it meets them again.
    interrupted_on = build_day_field()
    government = models.CharField(max_length=MAX_LINE_LENGTH, blank=True)
    combat = models.TextField("combat notes", max_length=MAX_TEXT_LENGTH, blank=True)
    overview = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = models.TextField(
        "secrets", max_length=MAX_TEXT_LENGTH, blank=True, help_text="Only GMs see them."
    )
    intrusions = models.TextField(
        "GM intrusions", max_length=MAX_TEXT_LENGTH, blank=True, help_text="Only GMs see them."
    )

    class Meta:
        verbose_name_plural = "communities"

    def __str__(self) -> str:
        return self.name

    @property
    def is_abandoned(self) -> bool:
        """Whether `fate` makes it inactive until the GM revives it.

        A displaced community can still rebuild.
        """
        return self.fate not in {"", Fate.DISPLACED}

    @property
    def is_population_former(self) -> bool:
        """Whether `population` is the former population, which a revival restores.

        Dissolving already subtracts it.
        """
        return self.is_abandoned and self.fate != Fate.DISSOLVED

    @property
    def population_label(self) -> str:
        """The population as text: "40 people", or "once home to 40 people"."""
        people = format_count(self.population, "person", "people")
        return f"once home to {people}" if self.is_population_former else people


class Allegiance(GameRow):
    """The community that a PC works for. A PC without this row works for the first fostered community."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    community = models.ForeignKey(
        Community, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="works for"
    )
    jack_choice = models.CharField(
        "a Jack adds to",
        max_length=20,
        choices=[(stat.value, stat.capitalize()) for stat in (Stat.HEALTH, Stat.INFRASTRUCTURE)],
        default=Stat.HEALTH,
    )

    def __str__(self) -> str:
        return f"{self.character}'s allegiance"


class CommonHolding(Stock):
    holder = models.ForeignKey(Community, models.CASCADE, related_name="holdings")

    class Meta:
        verbose_name = verbose_name_plural = "common stock"

    @property
    def is_secret(self) -> bool:
        return self.holder.secret
