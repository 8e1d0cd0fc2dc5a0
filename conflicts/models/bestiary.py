"""The bestiary's forces, their leaders and modifiers, and the GM's custom traits and disasters."""

from dataclasses import fields

from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_enum_choices,
    build_gm_notes_field,
    build_integer_field,
    build_range_validators,
)
from characters.models import Character
from communities.models.parts import SCOPE_CHOICES
from communities.rules.stats import STAT_NAMES, Bonus, Scope, Stat
from conflicts.models import validators
from conflicts.rules import force_rank
from conflicts.rules.battle import MAX_RANK, MAX_STAT_VALUE, ForceKind
from conflicts.rules.disasters import Hazard
from conflicts.rules.force_rank import ForceForm
from conflicts.rules.traits import Pool, Trait, TraitEffects

MODIFIABLE_STATS = (Stat.DAMAGE, Stat.ARMOR, Stat.HEALTH, Stat.RANK)


def build_optional_integer_field(
    minimum: int, maximum: int, label: str | None = None, help_text: str = ""
) -> models.IntegerField[int | None, int | None]:
    return models.IntegerField(
        label, null=True, blank=True, validators=build_range_validators(minimum, maximum), help_text=help_text
    )


class Threat(SecretRow):
    """A force in the bestiary: a horde, an army, a beast, a vehicle, a great act or a disaster."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    form = models.CharField(max_length=20, choices=build_enum_choices(ForceForm), default=ForceForm.HORDE)
    level = build_integer_field(2, 1, MAX_RANK)
    count = build_integer_field(100, 1, MAX_AMOUNT, "how many")
    lesser = models.BooleanField("rank is level −4, not −3", default=False)
    traits = models.JSONField(default=list, blank=True, validators=[validators.validate_key_list])
    disaster = models.CharField(max_length=20, blank=True)
    lasts = build_optional_integer_field(1, 100, "exchanges it lasts", "Empty means as many as its rank.")
    armor = build_integer_field(0, 0, 100, "Armor")
    health = build_optional_integer_field(1, MAX_STAT_VALUE)
    damage = build_optional_integer_field(0, MAX_STAT_VALUE)
    underwater = models.BooleanField("under water", default=False, help_text="Only the aquatic can reach it.")
    allied = models.BooleanField(default=False, help_text="PCs can lead and train it.")
    army = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    health_lost = build_integer_field(0, 0, MAX_AMOUNT)
    scattered = models.BooleanField(default=False)
    notes = models.TextField("description", max_length=MAX_TEXT_LENGTH, blank=True)
    gm_notes = build_gm_notes_field()

    class Meta:
        verbose_name = "force"

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> ForceKind:
        """The `ForceKind` that the simulation uses for this form: horde or disaster."""
        return ForceForm(self.form).kind

    @property
    def base_rank(self) -> int:
        """The rank before traits, leaders and modifiers."""
        return force_rank.compute_base_rank(ForceForm(self.form), self.level, self.count, lesser=self.lesser)

    @property
    def makeup(self) -> str:
        """A description of the form, size and level, such as "Horde of 100, level 2"."""
        return force_rank.format_composition(ForceForm(self.form), self.level, self.count)

    @property
    def max_special_units(self) -> int:
        return force_rank.compute_max_special_units(self.count) if self.form == ForceForm.HORDE else 0


class ThreatRow(GameRow):
    """A row that belongs to one `Threat` and is secret whenever that threat is."""

    threat = models.ForeignKey(Threat, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    @property
    def is_secret(self) -> bool:
        return self.threat.secret


class Leader(ThreatRow):
    """A PC who leads an allied horde. It gets the bonuses that the PC would give a community."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.character)


class ThreatModifier(ThreatRow):
    """A permanent modifier on a horde. `source` identifies what created it, and is empty if the GM did."""

    label = models.CharField("reason", max_length=MAX_LINE_LENGTH)
    stat = models.CharField(
        max_length=20,
        choices=[(stat.value, STAT_NAMES[stat].capitalize()) for stat in MODIFIABLE_STATS],
        default=Stat.DAMAGE,
    )
    scope = models.CharField("rank counts", max_length=20, choices=SCOPE_CHOICES, default=Scope.OUTRIGHT)
    amount = build_integer_field(1, -100, 100)
    source = models.CharField(max_length=60, blank=True)

    class Meta:
        verbose_name = "modifier"

    def __str__(self) -> str:
        return self.label

    @property
    def bonus(self) -> Bonus:
        """This modifier as a stat block `Bonus`."""
        return Bonus(Stat(self.stat), self.amount, self.label, Scope(self.scope))


class CustomCatalogueRow(GameRow):
    """A catalogue entry that the GM defined. Players see it only on a revealed force."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        abstract = True

    @property
    def is_secret(self) -> bool:
        """Always True, because only a GM may list custom entries."""
        return True

    @property
    def key(self) -> str:
        """The catalogue key by which threats refer to this entry, such as "own-3"."""
        return f"own-{self.serial}"


class OwnTrait(CustomCatalogueRow):
    about = models.CharField("description", max_length=MAX_LINE_LENGTH, blank=True)
    rank = build_integer_field(0, -9, 9)
    armor = build_integer_field(0, -20, 20, "Armor")
    damage = build_integer_field(0, -20, 20)
    opening_damage = build_integer_field(0, -20, 20, "damage in its first exchange")
    even_damage = build_integer_field(0, -20, 20, "damage in every second exchange")
    opening_doubled = models.BooleanField("doubles its damage in its first exchange", default=False)
    opening_unharmed = models.BooleanField("takes no damage in its first exchange", default=False)
    hits_health = models.BooleanField("hits a community's health alone", default=False)
    hits_infrastructure = models.BooleanField("hits a community's infrastructure alone", default=False)
    flies = models.BooleanField(default=False)
    swims = models.BooleanField("reaches targets under water", default=False)
    holds_ground = models.BooleanField("cannot retreat from a community", default=False)
    slips_away = models.BooleanField("retreats with no parting exchange", default=False)
    parting_shot = models.BooleanField("strikes unanswered as it retreats", default=False)
    hit_and_run = models.BooleanField("retreats after two exchanges", default=False)
    burns_out = models.BooleanField("lasts only as many exchanges as its rank", default=False)
    patrols = models.BooleanField("can guard an ally, and is rank −1 alone", default=False)
    reports = models.BooleanField("reports to an ally once it has withdrawn", default=False)
    needs_surprise = models.BooleanField("a watchful community cancels it", default=False)

    class Meta:
        verbose_name = "trait"

    def __str__(self) -> str:
        return self.name

    @property
    def trait(self) -> Trait:
        """This row as the `Trait` that the simulation uses."""
        effects = TraitEffects(**{field.name: getattr(self, field.name) for field in fields(TraitEffects)})
        return Trait(self.key, self.name, self.about, effects, self.needs_surprise)


class OwnDisaster(CustomCatalogueRow):
    aims = models.CharField("hits", max_length=20, choices=build_enum_choices(Pool), blank=True)
    health_factor = build_integer_field(1, 1, 10, "health ×")
    infrastructure_factor = build_integer_field(1, 1, 10, "infrastructure ×")
    ignores_armor = models.BooleanField("ignores Armor", default=False)

    class Meta:
        verbose_name = "kind of disaster"

    def __str__(self) -> str:
        return self.name

    @property
    def hazard(self) -> Hazard:
        """This row as the `Hazard` that the simulation uses."""
        aims = Pool(self.aims) if self.aims else None
        return Hazard(self.name, aims, self.health_factor, self.infrastructure_factor, self.ignores_armor)
