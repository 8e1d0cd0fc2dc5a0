"""Named people and the First Impressions between them."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_enum_choices,
    build_integer_field,
)
from characters.models import Character
from morale.models.groups import Departure, Group
from morale.rules.checks import Outcome
from morale.rules.departures import CROWD_BONDS, Bond
from morale.rules.recruitment import Commitment, Stance
from morale.rules.roles import Role
from morale.rules.talents import Attribute, Talents
from morale.rules.worksheet import SUPPLY_ROLES

# The largest absolute value that house rules allow for an attribute or a skill.
MAX_RATING = 10
MAX_SKILLS = 60
COMMITMENT_LABELS = {
    Commitment.FIRM.value: "for good",
    Commitment.UNTIL_CHECK.value: "until the next check",
    Commitment.WATCHING.value: "if the next check succeeds",
    Commitment.ESCAPING.value: "until they can escape",
}


def validate_skills(skills: Any) -> None:
    if not isinstance(skills, dict) or not all(
        type(n) is int and abs(n) <= MAX_RATING for n in skills.values()
    ):
        raise ValidationError(f"Skills must be names with levels from −{MAX_RATING} to +{MAX_RATING}.")


def build_rating_field() -> models.IntegerField[int, int]:
    return build_integer_field(0, -MAX_RATING, MAX_RATING)


def build_cdp_field() -> models.IntegerField[int, int]:
    """Build a model field for a balance of CDP, the points that raise attributes and skills."""
    return build_integer_field(0, 0, MAX_AMOUNT, "CDP")


class Person(SecretRow):
    """A named NPC, or this rule set's data for a PC."""

    character = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    profession = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    background = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = models.TextField("GM notes", max_length=MAX_TEXT_LENGTH, blank=True)

    reason = build_rating_field()
    acumen = build_rating_field()
    physicality = build_rating_field()
    influence = build_rating_field()
    dexterity = build_rating_field()
    skills = models.JSONField(default=dict, blank=True, validators=[validate_skills])
    cdp = build_cdp_field()

    group = models.ForeignKey(Group, models.SET_NULL, null=True, blank=True, related_name="+")
    bond = models.CharField(
        max_length=10, choices=build_enum_choices(CROWD_BONDS), default=Bond.FOUNDER.value
    )
    commitment = models.CharField(max_length=15, choices=COMMITMENT_LABELS, default=Commitment.FIRM.value)
    role = models.CharField(max_length=15, choices=build_enum_choices(Role), blank=True)
    leads = models.BooleanField("Is a recognised leader", default=False)
    pitches_in = models.CharField(
        "pitches in on", max_length=10, choices=build_enum_choices(SUPPLY_ROLES), blank=True
    )
    departure = models.ForeignKey(Departure, models.SET_NULL, null=True, blank=True, related_name="+")
    has_rallied = models.BooleanField(default=False)

    stance = models.CharField(max_length=15, choices=build_enum_choices(Stance), default=Stance.OPEN.value)
    offers_heard = build_integer_field(0, 0, MAX_AMOUNT)
    last_pitch = models.CharField(max_length=MAX_LINE_LENGTH, blank=True)
    # Shown after the person's name. It contains no names, so renaming or hiding a row cannot affect it.
    last_answer = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    would_serve = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")

    master = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    motivation = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    complication = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    attribute_cdp = build_cdp_field()
    skill_cdp = build_cdp_field()
    training = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    trained_on = build_day_field()

    class Meta:
        verbose_name = "NPC"

    def __str__(self) -> str:
        return self.character.name if self.character else self.name

    @property
    def is_secret(self) -> bool:
        return not self.is_pc and (self.secret or bool(self.group and self.group.is_secret))

    @property
    def is_pc(self) -> bool:
        return self.character_id is not None

    @property
    def standing(self) -> Bond:
        """The effective bond: `Bond.APPRENTICE` if the person has a master, or else `bond`."""
        return Bond.APPRENTICE if self.master_id else Bond(self.bond)

    @property
    def patron(self) -> Person | None:
        """The PC whose player controls this person: itself, or an apprentice's master."""
        return self if self.is_pc else self.master

    @property
    def talents(self) -> Talents:
        """The person's name, attribute levels and skill levels, as the rules take them."""
        return Talents(
            str(self), {attribute: getattr(self, attribute) for attribute in Attribute}, self.skills
        )

    def set_skill(self, skill: str, level: int) -> None:
        """Set the level of `skill`, reusing a known skill whose normalized name matches."""
        self.skills[self.talents.get_skill_name(skill)] = level


class Impression(GameRow):
    """The outcome of the First Impression that `of` made on the NPC `on`. It never changes."""

    of = models.ForeignKey(Person, models.CASCADE, related_name="+")
    on = models.ForeignKey(Person, models.CASCADE, related_name="+")
    outcome = models.CharField(max_length=15, choices=build_enum_choices(Outcome))

    def __str__(self) -> str:
        return Outcome(self.outcome).label

    @property
    def is_secret(self) -> bool:
        return self.of.is_secret or self.on.is_secret
