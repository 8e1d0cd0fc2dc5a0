"""Models that belong to one community: modifiers, structures, residents, feuds and areas."""

from django.db import models

from campaigns.models import SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_day_field,
    build_enum_choices,
    build_gm_notes_field,
    build_integer_field,
)
from campaigns.rules.text_normalization import normalize_name
from characters.models import Follower
from communities.models.community import Community
from communities.rules import stats
from communities.rules.stats import Bonus, Scope, Stat
from communities.rules.structures import Condition, Kind, compute_working_level

STAT_CHOICES = [
    (Stat.HEALTH.value, "Health"),
    (Stat.INFRASTRUCTURE.value, "Infrastructure"),
    (Stat.DAMAGE.value, "Damage inflicted"),
    (Stat.ARMOR.value, "Armor"),
    (Stat.RANK.value, "Rank"),
    (Stat.SOCIAL.value, "Social tasks there"),
    (Stat.WATCHFUL.value, "Watchful: cannot be scouted or surprised"),
    (Stat.NOTE.value, "No number, only a note"),
]
SCOPE_CHOICES = [(scope.value, name.capitalize()) for scope, name in stats.SCOPE_NAMES.items()]


class Part(SecretRow):
    """Base class of the rows that belong to one community. A row is secret if its community is."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    @property
    def is_secret(self) -> bool:
        return self.secret or self.community.secret

    @property
    def detail(self) -> str:
        """The secondary text that the community's page shows under the name."""
        return ""


class Modifier(Part):
    """A change to a stat. `source` identifies the rule that created it, and is empty if the GM did."""

    label = models.CharField("reason", max_length=MAX_LINE_LENGTH)
    stat = models.CharField(max_length=20, choices=STAT_CHOICES, default=Stat.HEALTH)
    scope = models.CharField("rank counts", max_length=20, choices=SCOPE_CHOICES, default=Scope.OUTRIGHT)
    amount = build_integer_field(1, -MAX_AMOUNT, MAX_AMOUNT)
    source = models.CharField(max_length=60, blank=True)
    expires = build_day_field()
    can_wither = models.BooleanField(default=False)
    # The part of a rank loss that the floor of rank 1 absorbed.
    absorbed = build_integer_field(0, 0, MAX_AMOUNT)

    def __str__(self) -> str:
        return self.label

    @property
    def bonus(self) -> Bonus:
        """This row as a `Bonus`, the value that a stat block is computed from."""
        return Bonus(
            Stat(self.stat), self.amount, self.label, Scope(self.scope), self.secret, self.can_wither
        )

    @property
    def detail(self) -> str:
        """Its effect as text, such as "+1 rank for attacks"."""
        return self.bonus.effect


class Structure(Part):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    kind = models.CharField(
        max_length=20,
        choices=build_enum_choices(Kind),
        default=Kind.CIVIC,
        help_text="A civic or defensive structure of level 5 or more adds to infrastructure by itself.",
    )
    design = models.CharField(
        "same kind as",
        max_length=MAX_NAME_LENGTH,
        blank=True,
        help_text="Such as Tower. Empty means its own name.",
    )
    # The key of the plan that it is built from. `design` is then that plan's name, or empty if it is secret.
    plan_key = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, default="", editable=False)
    level = build_integer_field(1, 1, 10)
    size = build_integer_field(10, 1, 100_000, "size in feet")
    condition = models.CharField(
        max_length=10, choices=build_enum_choices(Condition), default=Condition.SOUND
    )
    unfinished = models.BooleanField(
        default=False, help_text="Such as a wall with a gap. It adds nothing yet."
    )
    one_only = models.BooleanField("only one counts", default=False, help_text="Such as a city hall.")
    health = build_integer_field(0, -100, 100)
    infrastructure = build_integer_field(0, -100, 100)
    damage = build_integer_field(0, -100, 100, "damage inflicted")
    armor = build_integer_field(0, -100, 100, "Armor")
    note = models.CharField(
        "special ability", max_length=MAX_LINE_LENGTH, blank=True, help_text="Shown among the modifications."
    )

    def __str__(self) -> str:
        return self.name

    @property
    def kind_key(self) -> str:
        """Return a value that is equal for structures of one kind."""
        return self.plan_key or normalize_name(self.design or self.name)

    @property
    def is_commonplace(self) -> bool:
        """Whether it is civic or defensive, rather than an installation or a vehicle."""
        return self.kind in {Kind.CIVIC, Kind.DEFENSIVE}

    @property
    def working_level(self) -> int:
        """Its effective level: 1 lower with minor damage, and 0 if unfinished or not working."""
        return 0 if self.unfinished else compute_working_level(self.level, Condition(self.condition))

    @property
    def bonuses(self) -> list[Bonus]:
        """Its bonuses while it works, excluding the infrastructure that its level adds."""
        amounts = {
            stat: getattr(self, stat) for stat in (Stat.HEALTH, Stat.INFRASTRUCTURE, Stat.DAMAGE, Stat.ARMOR)
        }
        bonuses = [
            Bonus(stat, amount, self.name, secret=self.secret) for stat, amount in amounts.items() if amount
        ]
        return (
            [*bonuses, Bonus(Stat.NOTE, 0, f"{self.name}: {self.note}", secret=self.secret)]
            if self.note
            else bonuses
        )

    @property
    def detail(self) -> str:
        """Its level, kind, condition and bonuses, as one line of text."""
        state = (
            "unfinished" if self.unfinished else "" if self.condition == Condition.SOUND else self.condition
        )
        state += " damage" if state in {Condition.MINOR, Condition.MAJOR} else ""
        return " · ".join(
            filter(
                None, [f"Level {self.level} {self.kind}", state, *(bonus.effect for bonus in self.bonuses)]
            )
        )


class Resident(Part):
    """A named NPC: a key NPC if `amount` is not 0, and a deputy if `follower` is set."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    role = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    level = build_integer_field(2, 1, 10)
    structure = models.ForeignKey(
        Structure, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="location"
    )
    follower = models.ForeignKey(
        Follower,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="deputy",
        help_text="The PC's follower who fills this post.",
    )
    is_administrator = models.BooleanField(
        "administers it", default=False, help_text="A satellite needs an administrator."
    )
    stat = models.CharField(max_length=20, choices=STAT_CHOICES[:6], default=Stat.HEALTH)
    scope = models.CharField("rank counts", max_length=20, choices=SCOPE_CHOICES, default=Scope.OUTRIGHT)
    amount = build_integer_field(0, -100, 100)
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = build_gm_notes_field()

    def __str__(self) -> str:
        return self.follower.name if self.follower else self.name

    @property
    def bonus(self) -> Bonus:
        """The change that this resident makes to a stat of its community, as a `Bonus`."""
        return Bonus(Stat(self.stat), self.amount, str(self), Scope(self.scope), self.secret)

    @property
    def detail(self) -> str:
        """Its level, role, deputy post, location and bonus, as one line of text."""
        deputy = f"{self.follower.character}'s deputy" if self.follower else ""
        location = f"at {self.structure}" if self.structure and not self.structure.is_secret else ""
        effect = self.bonus.effect if self.amount else ""
        return " · ".join(filter(None, [f"Level {self.level} {self.role}".strip(), deputy, location, effect]))


class Feud(Part):
    """A dispute between residents. A base cannot become a community until all its feuds are `mended`."""

    name = models.CharField("between", max_length=MAX_LINE_LENGTH)
    notes = models.TextField("what it is about", max_length=MAX_TEXT_LENGTH, blank=True)
    mended = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    @property
    def detail(self) -> str:
        """The label "Mended" or "Open"."""
        return "Mended" if self.mended else "Open"


class Area(Part):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    explored = models.BooleanField(default=False)
    notes = models.TextField(max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = build_gm_notes_field()

    class Meta:
        verbose_name = "area of interest"

    def __str__(self) -> str:
        return self.name

    @property
    def detail(self) -> str:
        """The label "Explored" or "Not yet explored"."""
        return "Explored" if self.explored else "Not yet explored"
