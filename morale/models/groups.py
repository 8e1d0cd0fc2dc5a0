"""Groups, with their check modifiers, recent Morale Checks and pending departures."""

from collections.abc import Mapping
from typing import Any

from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_enum_choices,
    build_integer_field,
)
from communities.models import Community
from communities.models.community import MAX_POPULATION
from morale.rules.checks import SIDES, CheckResult, Outcome
from morale.rules.departures import CROWD_BONDS, FAILURES_TO_DISSOLVE, MOOD_LABELS, Bond
from morale.rules.roles import Role
from morale.rules.talents import Attribute
from morale.rules.worksheet import SUPPLY_ROLES, CheckType

MAX_MODIFIER = 20


def build_headcount_field(label: str) -> models.IntegerField[int, int]:
    return build_integer_field(0, 0, MAX_POPULATION, label)


def build_outcome_field() -> models.CharField[str, str]:
    return models.CharField(max_length=15, choices=build_enum_choices(Outcome), blank=True)


def build_attribute_field(default: Attribute) -> models.CharField[str, str]:
    return models.CharField(
        "attribute", max_length=15, choices=build_enum_choices(Attribute), default=default.value
    )


def build_skill_field(default: str) -> models.CharField[str, str]:
    return models.CharField("skill", max_length=MAX_NAME_LENGTH, default=default, blank=True)


class Crowd(models.Model):
    """Counts of unnamed people, by bond."""

    founder = build_headcount_field("founders")
    cohort = build_headcount_field("cohorts")
    convert = build_headcount_field("converts")
    conscript = build_headcount_field("conscripts")

    class Meta:
        abstract = True

    @property
    def crowd(self) -> dict[Bond, int]:
        """The number of unnamed people with each bond."""
        return {bond: getattr(self, bond) for bond in CROWD_BONDS}

    @property
    def unnamed(self) -> int:
        """The total number of unnamed people."""
        return sum(self.crowd.values())

    def set_counts(self, counts: Mapping[Any, int]) -> None:
        """Set the headcount field of each bond or role in `counts`."""
        for name, count in counts.items():
            setattr(self, name, count)


class Group(Crowd, SecretRow):
    """People who work together. From 13 of them it is a community, and its morale is checked."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    community = models.ForeignKey(
        Community,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="the people of",
        help_text="The group then shares that community's name and fate, and its NPCs are the population.",
    )
    # The NPC count when it was last reconciled with the community's population.
    reconciled_npc_count = models.PositiveIntegerField(null=True, blank=True)
    gm_notes = models.TextField("GM notes", max_length=MAX_TEXT_LENGTH, blank=True)

    gatherers = build_headcount_field("gatherers")
    maintainers = build_headcount_field("maintainers")
    safety = build_headcount_field("safety")
    keeps_balance = models.BooleanField("Keep the roles balanced as people come and go", default=False)

    fed_attribute = build_attribute_field(Attribute.ACUMEN)
    fed_skill = build_skill_field("Farming")
    clothed_attribute = build_attribute_field(Attribute.DEXTERITY)
    clothed_skill = build_skill_field("Mending")
    morale_attribute = build_attribute_field(Attribute.INFLUENCE)
    morale_skill = build_skill_field("Inspiration")

    # Outcomes rolled before the next Morale Check.
    fed = build_outcome_field()
    clothed = build_outcome_field()
    mood = build_outcome_field()
    checks_made = build_integer_field(0, 0, MAX_AMOUNT)
    failures = build_integer_field(0, 0, FAILURES_TO_DISSOLVE)
    # The day of the last check, or of reaching `COMMUNITY_SIZE`. Null for a smaller group.
    check_period_start = build_day_field()

    def __str__(self) -> str:
        return self.place.name

    @property
    def place(self) -> Community | Group:
        """The row that stores the group's name: its community if it has one, or else itself."""
        return self.community or self

    @property
    def is_abandoned(self) -> bool:
        return bool(self.community and self.community.is_abandoned)

    @property
    def is_secret(self) -> bool:
        return self.secret or bool(self.community and self.community.is_secret)

    @property
    def is_community(self) -> bool:
        """Whether the group is large enough for Morale Checks, with or without a `community`."""
        return self.check_period_start is not None

    @property
    def is_dissolving(self) -> bool:
        """Whether it has failed `FAILURES_TO_DISSOLVE` consecutive Morale Checks."""
        return self.failures >= FAILURES_TO_DISSOLVE

    @property
    def crowd_roles(self) -> dict[Role, int]:
        """The number of unnamed people in each role."""
        return {role: getattr(self, role) for role in Role}

    @property
    def supply_outcomes(self) -> dict[CheckType, Outcome]:
        """The Fed and Clothed outcomes already rolled for the next Morale Check."""
        return {need: Outcome(outcome) for need in SUPPLY_ROLES if (outcome := getattr(self, need))}

    @property
    def last_outcome(self) -> Outcome | None:
        """The outcome of the latest Morale Check, or None."""
        return Outcome(self.mood) if self.mood else None

    @property
    def mood_label(self) -> str:
        if self.is_dissolving:
            return "Dissolving"
        return MOOD_LABELS[self.last_outcome] if self.last_outcome else "Untested"

    def reset_morale(self) -> None:
        """Clear the failure count and the Fed, Clothed and Morale outcomes."""
        self.failures = 0
        self.fed = self.clothed = self.mood = ""

    def get_attribute_and_skill(self, need: CheckType) -> tuple[Attribute, str]:
        """Return the attribute and the skill that the group's `need` check uses."""
        return Attribute(getattr(self, f"{need}_attribute")), getattr(self, f"{need}_skill")


class Circumstance(SecretRow):
    """A modifier that the GM adds to one of a group's checks."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="+")
    label = models.CharField("reason", max_length=MAX_NAME_LENGTH)
    need = models.CharField(
        "check", max_length=10, choices=build_enum_choices(CheckType), default=CheckType.MORALE.value
    )
    amount = build_integer_field(1, -MAX_MODIFIER, MAX_MODIFIER)
    lasting = models.BooleanField(
        "Lasts until it is removed", default=False, help_text="Otherwise it counts once."
    )

    class Meta:
        verbose_name = "modifier"

    def __str__(self) -> str:
        return self.label

    @property
    def is_secret(self) -> bool:
        return self.secret or self.group.is_secret


class Check(GameRow):
    """One of a group's latest Morale Checks. The chronicle keeps the older ones."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="+")
    day = models.PositiveIntegerField()
    first = build_integer_field(1, 1, SIDES)
    second = build_integer_field(1, 1, SIDES)
    modifier = models.IntegerField()

    def __str__(self) -> str:
        return str(self.result)

    @property
    def is_secret(self) -> bool:
        return self.group.is_secret

    @property
    def result(self) -> CheckResult:
        """The stored dice and modifier as a `CheckResult`."""
        return CheckResult((self.first, self.second), self.modifier)


class Departure(Crowd, GameRow):
    """A pending departure, which takes effect when a GM accepts it.

    `Person.departure` marks the named leavers.
    """

    class Reason(models.TextChoices):
        MORALE = "morale", "Morale has failed"
        TERM = "term", "They never meant to stay"
        DISSOLUTION = "dissolution", "The community is dissolving"

    group = models.ForeignKey(Group, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=15, choices=Reason)
    day = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Departure from {self.group}"

    @property
    def is_secret(self) -> bool:
        """Always True, because only a GM sees a pending departure."""
        return True

    @property
    def is_final(self) -> bool:
        """Whether this departure is the dissolution of the whole group."""
        return self.reason == self.Reason.DISSOLUTION
