"""Rows of one character: skills, abilities, items, followers, plans and Pool modifiers."""

from django.db import models

from campaigns.models import GameRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_enum_choices,
    build_integer_field,
)
from campaigns.rules.text_formatting import format_signed
from characters.models.character import Character
from characters.rules import types
from characters.rules.checks import Pool


def build_plan_key_field() -> models.CharField[str, str]:
    """Return a field for a starter plan's slug or the primary key of a GM's plan. Empty means no plan."""
    return models.CharField(max_length=MAX_NAME_LENGTH, blank=True, default="", editable=False)


class Belonging(GameRow):
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def detail(self) -> str:
        """The secondary text that the character sheet shows under `name`."""
        return ""


class Skill(Belonging):
    LEVELS = {
        types.INABILITY: "Inability",
        types.PRACTICED: "Practiced",
        types.TRAINED: "Trained",
        types.SPECIALIZED: "Specialized",
    }
    level = models.SmallIntegerField(choices=LEVELS, default=types.TRAINED)
    # One of NUMENERA_SKILLS, so that the rules find this row whatever it is renamed to.
    counts_as = models.CharField(
        max_length=MAX_NAME_LENGTH,
        blank=True,
        default="",
        choices=[(name, name) for name in types.NUMENERA_SKILLS],
    )

    @property
    def numenera_skill(self) -> str:
        """The member of `NUMENERA_SKILLS` that this skill counts as, or an empty string."""
        return self.counts_as or types.get_numenera_skill(self.name)

    @property
    def detail(self) -> str:
        """The label of its level and, if it is renamed, the numenera skill that it counts as."""
        is_renamed = self.counts_as and not types.get_numenera_skill(self.name)
        return self.LEVELS[self.level] + (f" · counts as {self.counts_as.lower()}" if is_renamed else "")


class Ability(Belonging):
    trained = models.BooleanField(default=False)
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)

    class Meta:
        verbose_name_plural = "abilities"

    @property
    def detail(self) -> str:
        """The label "Trained", or an empty string."""
        return "Trained" if self.trained else ""


class Item(Belonging):
    class Kind(models.TextChoices):
        CYPHER = "cypher"
        ARTIFACT = "artifact"
        ODDITY = "oddity"
        GEAR = "gear"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.GEAR)
    level = build_integer_field(0, 0, 20)
    quantity = build_integer_field(1, 1, MAX_AMOUNT)
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    plan_key = build_plan_key_field()

    @property
    def detail(self) -> str:
        """Its kind, level and quantity as text, such as "Cypher · level 3 · ×2"."""
        level = f"level {self.level}" if self.level else ""
        quantity = f"×{self.quantity}" if self.quantity > 1 else ""
        return " · ".join(filter(None, [self.kind.capitalize(), level, quantity]))


class Follower(Belonging):
    level = build_integer_field(1, 1, 10)
    modifications = models.CharField(
        max_length=MAX_LINE_LENGTH, blank=True, help_text="What they do a level better, separated by commas."
    )
    extra_modifications = build_integer_field(0, 0, 10)

    @property
    def detail(self) -> str:
        """Its level, its modifications and the number still to be chosen, as text."""
        chosen_modifications = [name for name in self.modifications.split(",") if name.strip()]
        open_slots = self.level + self.extra_modifications - len(chosen_modifications)
        open_slots_label = f"{open_slots} to choose" if open_slots > 0 else ""
        modifications = ", ".join(filter(None, [self.modifications, open_slots_label]))
        return f"Level {self.level} · modifications: {modifications}"


class KnownPlan(Belonging):
    """With a `plan_key`, `name` and `level` are copies of that plan's, for display only."""

    plan_key = build_plan_key_field()
    level = build_integer_field(1, 1, 10, "minimum crafting level")

    class Meta:
        verbose_name = "plan"

    @property
    def detail(self) -> str:
        """Its minimum crafting level, as text."""
        return f"Minimum crafting level {self.level}"


class PoolModifier(Belonging):
    """A permanent or timed change of `amount` points to the maximum of `pool`."""

    pool = models.CharField(max_length=10, choices=build_enum_choices(Pool))
    amount = build_integer_field(1, -100, 100)
    source = models.CharField(max_length=60, blank=True)
    expires = build_day_field()

    class Meta:
        verbose_name = "boon"

    @property
    def detail(self) -> str:
        """Its amount and Pool as text, such as "+1 Might"."""
        return f"{format_signed(self.amount)} {self.pool.capitalize()}"
