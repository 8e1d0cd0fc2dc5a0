"""Models of MinimalD6 character sheets, enemies, the current fight and its log."""

from django.db import models

from campaigns.models import GameRow, HistoryRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_enum_choices,
    build_integer_field,
    build_range_validators,
)
from characters.models import Character
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import ClassName
from minimal_d6.rules.gear import Armor, Weapon

MINIMAL_D6 = "minimal_d6"
MAX_LEVEL = 100
MAX_ENEMY_LEVEL = 10
WEAPON_CHOICES = [(weapon.value, f"{weapon.capitalize()}: {weapon.damage} damage") for weapon in Weapon]
ARMOR_CHOICES = [(armor.value, f"{armor.capitalize()}: {armor.defence} defence") for armor in Armor]


class FighterRow(GameRow):
    """The fields that a character's sheet and an enemy share."""

    damage = build_integer_field(0, 0, MAX_AMOUNT, "damage taken")
    armor = models.CharField(max_length=10, choices=ARMOR_CHOICES, default=Armor.CLOTHING.value)
    # The position in the turn order, or 0 if not in the fight.
    turn_position = build_integer_field(0, 0, MAX_AMOUNT)

    class Meta:
        abstract = True

    @property
    def defence(self) -> int:
        """The points that the armor subtracts from each hit's damage."""
        return Armor(self.armor).defence


class Sheet(FighterRow):
    """A MinimalD6 character's stats. Specials and drawbacks are stored one per line."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    noun = models.CharField("class", max_length=10, choices=build_enum_choices(ClassName))
    level = build_integer_field(1, 1, MAX_LEVEL)
    choices_left = build_integer_field(0, 0, MAX_LEVEL, "specials still to choose")
    might = build_integer_field(3, 1, 6)
    speed = build_integer_field(3, 1, 6)
    intellect = build_integer_field(3, 1, 6)
    specials = models.TextField(
        "class specials", max_length=MAX_TEXT_LENGTH, blank=True, help_text="One a line."
    )
    focus_specials = models.TextField(
        max_length=MAX_TEXT_LENGTH, blank=True, help_text="One a line. End a challenging one with *."
    )
    drawbacks = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True, help_text="One a line.")
    knacks = models.CharField(
        "checks with an advantage",
        max_length=MAX_LINE_LENGTH,
        blank=True,
        help_text="Skills that the descriptor or a special helps with in long-term tasks, between commas.",
    )
    weapon = models.CharField(max_length=10, choices=WEAPON_CHOICES, default=Weapon.LIGHT.value)
    weapon_name = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="Such as a sling or a maul."
    )
    rests = build_integer_field(0, 0, MAX_AMOUNT, "rests taken")
    unhurt_days = build_integer_field(0, 0, MAX_AMOUNT)

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.character.name

    @property
    def build(self) -> Build:
        """The class, specials and drawbacks as a `Build`. Assigning one updates those fields."""
        return Build(
            ClassName(self.noun),
            split_nonblank_lines(self.specials),
            split_nonblank_lines(self.focus_specials),
            split_nonblank_lines(self.drawbacks),
        )

    @build.setter
    def build(self, build: Build) -> None:
        self.noun, self.drawbacks = build.noun.value, "\n".join(build.drawbacks)
        self.specials, self.focus_specials = "\n".join(build.specials), "\n".join(build.focus_specials)

    def get_attribute_score(self, name: str) -> int:
        score: int = getattr(self, name)
        return score


class Fight(GameRow):
    """The state of the current fight. A campaign has one row, which each new fight reuses."""

    number = models.PositiveIntegerField(default=0)
    round = models.PositiveIntegerField(default=0)  # 0 between fights
    turn = models.PositiveIntegerField(default=0)  # the turn order position of the active fighter

    def __str__(self) -> str:
        return "the fight"


def _build_enemy_attribute_field() -> models.IntegerField[int | None, int | None]:
    return models.IntegerField(null=True, blank=True, validators=build_range_validators(1, MAX_ENEMY_LEVEL))


class Enemy(FighterRow, SecretRow):
    """An opponent in the current fight. A secret one takes no turn and cannot be attacked."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    level = build_integer_field(2, 1, MAX_ENEMY_LEVEL)
    might = _build_enemy_attribute_field()
    speed = _build_enemy_attribute_field()
    intellect = _build_enemy_attribute_field()
    weapon = models.CharField(
        "damage",
        max_length=10,
        blank=True,
        choices=[("", "The highest of one die for each level"), *WEAPON_CHOICES],
    )

    class Meta:
        verbose_name_plural = "enemies"

    def __str__(self) -> str:
        return self.name

    def get_attribute_score(self, name: str) -> int:
        """Return the attribute `name`, or the enemy's level if that attribute is unset."""
        score: int | None = getattr(self, name)
        return score or self.level


class FightLogEntry(HistoryRow):
    """One line of a fight's log."""

    fight = models.PositiveIntegerField()
    text = models.TextField()
    landed = models.BooleanField(default=True)

    class Meta(HistoryRow.Meta):
        verbose_name = "blow"

    def __str__(self) -> str:
        return self.text


def split_nonblank_lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())
