"""Projects, their log lines, and the automatons and vehicles that they produce."""

import uuid

from django.db import models

from campaigns.models import GameRow, HistoryRow, Tone
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_enum_choices,
    build_integer_field,
    build_range_validators,
)
from characters.models import Belonging, Character, Follower
from characters.models.belongings import build_plan_key_field
from characters.rules.iotum import IOTUM_NAMES
from communities.models import Community, Structure
from communities.rules.structures import Condition
from crafting.models.damage import DamagedItem, Repairable
from crafting.models.plan import Design, validate_units
from crafting.rules.difficulty import DifficultyFactors
from maps.rules.reactive_fields import Position
from maps.rules.units import MAX_COORDINATE


class Project(Design):
    """A crafting or repair job in progress. A draft is an instance that has not been added to the game."""

    crafter = models.ForeignKey(Character, models.CASCADE, related_name="+")
    helper = models.ForeignKey(Character, models.SET_NULL, null=True, blank=True, related_name="+")
    follower = models.ForeignKey(Follower, models.SET_NULL, null=True, blank=True, related_name="+")
    # A PC, or the name of an NPC other than a follower, to whom the GM has handed the work.
    ally_character = models.ForeignKey(Character, models.SET_NULL, null=True, blank=True, related_name="+")
    ally = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, default="")
    community = models.ForeignKey(Community, models.SET_NULL, null=True, blank=True, related_name="+")
    # A repair targets `structure` or `item`, and `repaired_condition` is the condition being repaired.
    structure = models.ForeignKey(Structure, models.SET_NULL, null=True, blank=True, related_name="+")
    item = models.ForeignKey(DamagedItem, models.SET_NULL, null=True, blank=True, related_name="+")
    repaired_condition = models.CharField(max_length=10, choices=build_enum_choices(Condition), blank=True)
    plan_key = build_plan_key_field()
    # The primary key of the future structure, so that the project's history is linked to it.
    product_id = models.UUIDField(default=uuid.uuid4, editable=False)
    changes = models.CharField("how it is modified", max_length=100, blank=True)

    # Steps of difficulty.
    skill = build_integer_field(0, -1, 2)
    assets = build_integer_field(0, 0, 10)
    ability = build_integer_field(0, 0, 10)
    substitution = models.BooleanField(default=False)
    modifications = build_integer_field(0, 0, 20)
    interference = build_integer_field(0, 0, MAX_AMOUNT)
    hidden = build_integer_field(0, 0, MAX_AMOUNT)
    repair_steps = build_integer_field(0, 0, 10)

    # Settings for the subtask rolls.
    effort = build_integer_field(0, 0, 6, "levels of Effort")
    effort_from = build_integer_field(1, 1, 10, "from subtask")
    granted = build_integer_field(0, 0, 10, "steps of easing on each roll")

    # The site, in feet.
    x = models.IntegerField(
        null=True, blank=True, validators=build_range_validators(-MAX_COORDINATE, MAX_COORDINATE)
    )
    y = models.IntegerField(
        null=True, blank=True, validators=build_range_validators(-MAX_COORDINATE, MAX_COORDINATE)
    )
    height = build_integer_field(0, -MAX_COORDINATE, MAX_COORDINATE)
    exempt = models.ForeignKey(
        Structure, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="field exemption"
    )
    # Whether it is exempt from the fields of others with the same `plan_key`.
    ignores_kin = models.BooleanField(default=False)
    rod = models.BooleanField(default=False)

    # `held` is the stock committed to the project, and `borrowed` the part that came from the community.
    held = models.JSONField(default=dict, blank=True, validators=[validate_units])
    borrowed = models.JSONField(default=dict, blank=True, validators=[validate_units])
    uses_common = models.BooleanField("draw on the common stock", default=True)
    # The iotum that a mishap destroyed, until it is replaced.
    lost_iotum = models.CharField(max_length=20, choices=IOTUM_NAMES, blank=True)

    passed = build_integer_field(0, 0, 10)
    failures = build_integer_field(0, 0, 10)
    table_rolls = build_integer_field(0, 0, MAX_AMOUNT)
    ticks = build_integer_field(0, 0, 2**31 - 1)
    paused = models.BooleanField(default=False)

    @property
    def repairs(self) -> Repairable | None:
        """The structure or damaged item under repair, or None if the project is not a repair."""
        return self.structure or self.item

    @property
    def is_secret(self) -> bool:
        return any(row and row.is_secret for row in (self.community, self.repairs))

    @property
    def factors(self) -> DifficultyFactors:
        """The inputs to the project's difficulty assessment."""
        return DifficultyFactors(
            self.crafting_kind,
            self.level,
            skill=self.skill,
            assets=self.assets,
            ability=self.ability,
            helper=self.helper_id is not None,
            substitution=self.substitution,
            modifications=self.modifications,
            interference=self.interference,
            hidden=self.hidden,
            repair=self.repair_steps,
        )

    @property
    def position(self) -> Position | None:
        """The site on the community's map in feet, or None if none is set."""
        return None if self.x is None or self.y is None else Position(self.x, self.y, self.height)

    @property
    def title(self) -> str:
        """The name, prefixed with "Repair of" for a repair."""
        return f"Repair of {self.name}" if self.repaired_condition else self.name

    @property
    def icon(self) -> str:
        return "wrench" if self.repaired_condition else self.crafting_kind.icon

    @property
    def delegate_name(self) -> str:
        """The name of the follower or ally who works instead of the crafter, or ""."""
        return str(self.follower or self.ally_character or self.ally)

    def is_away(self, character: Character) -> bool:
        """Return whether `character` is absent.

        That is ignored while the crafter is absent and has no delegate.
        """
        return not character.present and bool(self.crafter.present or self.delegate_name)

    @property
    def needs_community(self) -> bool:
        """Whether removing the community cancels the project."""
        return (
            bool(self.structure_id)
            if self.repaired_condition
            else self.crafting_kind.definition.joins_community
        )

    @property
    def worker(self) -> str:
        """The name of whoever does the work: the delegate, or else the crafter."""
        return self.delegate_name or self.crafter.name

    def __str__(self) -> str:
        return self.title


class ProjectNote(HistoryRow):
    """One line of a project's log, which outlives the project."""

    project_id = models.UUIDField(db_index=True)
    title = models.TextField()
    text = models.TextField()
    icon = models.CharField(max_length=30)
    tone = models.CharField(max_length=10, choices=Tone, default=Tone.PLAIN)

    def __str__(self) -> str:
        return self.text


class Automaton(Belonging):
    """A crafted creature. It tracks lost health instead of a condition."""

    level = build_integer_field(1, 1, 10)
    thinks = models.BooleanField("a true automaton", default=False, help_text="It has a mind of its own.")
    health_lost = build_integer_field(0, 0, MAX_AMOUNT)
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)

    @property
    def detail(self) -> str:
        """A short description, such as "Level 3 limited automaton"."""
        return f"Level {self.level} {'true' if self.thinks else 'limited'} automaton"


class Vehicle(GameRow):
    """Links a parked vehicle to its owner's sheet. The vehicle's attributes are on `structure`."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    structure = models.ForeignKey(Structure, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.structure.name

    @property
    def is_secret(self) -> bool:
        return self.structure.is_secret
