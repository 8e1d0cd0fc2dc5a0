"""Models of a planned or running conflict. Closing it replaces its rows with one `Report`."""

from django.db import models

from campaigns.models import GameRow, HistoryRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    build_enum_choices,
    build_gm_notes_field,
    build_integer_field,
)
from campaigns.rules.text_formatting import format_count
from characters.models import Character
from communities.models import Community
from conflicts.models import validators
from conflicts.models.bestiary import Threat, build_optional_integer_field
from conflicts.rules.battle import MAX_EXCHANGES, MAX_FORCES, Boost, Effect, Outcome
from conflicts.rules.community_tasks import COMMUNITY_TASKS
from conflicts.rules.traits import Pool

ALLIES, ENEMIES = 1, 2
TIME_UNIT_CHOICES = {unit: f"{unit}s".capitalize() for unit in ("hour", "day", "week", "month", "year")}
EFFECT_CHOICES = {
    Effect.DAMAGE.value: "Damage inflicted",
    Effect.ARMOR.value: "Armor",
    Effect.RANK.value: "Effective rank",
    Effect.MEND_HEALTH.value: "Restore health",
    Effect.MEND_INFRASTRUCTURE.value: "Restore infrastructure",
    Effect.SHELTER.value: "Health takes less damage",
    Effect.STRIKE.value: "A blow: it takes this damage",
}


class Conflict(SecretRow):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    under_way = models.BooleanField(default=False)
    played = build_integer_field(0, 0, MAX_EXCHANGES)
    length = build_integer_field(1, 1, 1_000, "an exchange lasts")
    unit = models.CharField(max_length=10, choices=TIME_UNIT_CHOICES, default="hour")
    forecast_shown = models.BooleanField("players see the forecast", default=False)
    gm_notes = build_gm_notes_field()

    def __str__(self) -> str:
        return self.name

    @property
    def next_exchange(self) -> int:
        """The number of the next exchange, counting from 1."""
        return self.played + 1

    def format_duration(self, exchange_count: int) -> str:
        """Format the game time that `exchange_count` exchanges take, such as "3 hours"."""
        return format_count(exchange_count * self.length, self.unit)


class Combatant(SecretRow):
    """A community or force in one conflict, with its orders. Damage is stored on `subject`."""

    conflict = models.ForeignKey(Conflict, models.CASCADE, related_name="+")
    community = models.ForeignKey(Community, models.CASCADE, null=True, blank=True, related_name="+")
    threat = models.ForeignKey(Threat, models.CASCADE, null=True, blank=True, related_name="+")
    # Set when its community or force is removed while the conflict is under way.
    former_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, default="")
    side = build_integer_field(ENEMIES, 1, MAX_FORCES)
    arrives = build_integer_field(1, 1, MAX_EXCHANGES, "arrives in exchange")
    underwater = models.BooleanField("under water", default=False, help_text="Only the aquatic can reach it.")
    has_fliers = models.BooleanField(default=False, help_text="It counts as flying.")

    target = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="aims at"
    )
    spread = models.BooleanField("spreads its damage over all enemies", default=False)
    shares = models.JSONField(default=dict, blank=True, validators=[validators.validate_damage_shares])
    splits = models.BooleanField("splits its damage between both pools anyway", default=False)
    retreat_after = build_optional_integer_field(0, MAX_EXCHANGES, "retreats after exchange")
    may_retreat = models.BooleanField("may retreat from a community", default=False)
    guards = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    reports_to = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")

    odd_point = models.CharField(max_length=20, choices=build_enum_choices(Pool), default=Pool.INFRASTRUCTURE)
    outcome = models.CharField(max_length=20, choices=build_enum_choices(Outcome), default=Outcome.STANDING)
    parting = models.BooleanField(default=False)
    reported = models.BooleanField(default=False)

    class Meta:
        verbose_name = "force"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(community__isnull=False, threat__isnull=True, former_name="")
                | models.Q(community__isnull=True, threat__isnull=False, former_name="")
                | (models.Q(community__isnull=True, threat__isnull=True) & ~models.Q(former_name="")),
                name="combatant_is_one_thing",
            )
        ]

    def __str__(self) -> str:
        return self.former_name or self.subject.name

    @property
    def is_detached(self) -> bool:
        """Whether its subject was removed. It then has no `subject`, and only the log refers to it."""
        return bool(self.former_name)

    @property
    def subject(self) -> Community | Threat:
        """The community or bestiary force that this combatant represents."""
        subject = self.community or self.threat
        assert subject
        return subject

    @property
    def key(self) -> str:
        """The primary key as a string, which identifies the force in a `Battle` and in the log."""
        return str(self.pk)

    @property
    def is_hidden(self) -> bool:
        """Whether it would stay secret with its conflict revealed."""
        return self.secret or (not self.is_detached and self.subject.secret)

    @property
    def is_secret(self) -> bool:
        return self.is_hidden or self.conflict.secret

    @property
    def has_fought(self) -> bool:
        """Whether the exchange in which it arrives has been played."""
        return self.arrives <= self.conflict.played


class CombatantModifier(SecretRow):
    """A temporary modifier that the GM puts on one force."""

    label = models.CharField("reason", max_length=MAX_LINE_LENGTH)
    combatant = models.ForeignKey(Combatant, models.CASCADE, related_name="+", verbose_name="force")
    effect = models.CharField(max_length=20, choices=EFFECT_CHOICES, default=Effect.RANK)
    amount = build_integer_field(1, -100, 100)
    first = build_integer_field(1, 1, MAX_EXCHANGES, "from exchange")
    last = build_optional_integer_field(1, MAX_EXCHANGES, "to exchange", "Empty means to the end.")

    class Meta:
        verbose_name = "modifier"

    def __str__(self) -> str:
        return self.label

    @property
    def is_secret(self) -> bool:
        return self.secret or self.combatant.is_secret

    @property
    def boost(self) -> Boost:
        """This modifier as the `Boost` that the simulation applies."""
        return Boost(self.combatant.key, Effect(self.effect), self.amount, self.first, self.last)


class CharacterAction(GameRow):
    """One PC's action in one exchange. An ability has no effect until the GM has ruled on it."""

    ABILITY, SITS_OUT = "ability", "sits_out"
    CHOICES = {
        **{key: task.name for key, task in COMMUNITY_TASKS.items()},
        ABILITY: "Ability",
        SITS_OUT: "Sits out",
    }

    conflict = models.ForeignKey(Conflict, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    exchange = build_integer_field(1, 1, MAX_EXCHANGES)
    task = models.CharField(max_length=20, choices=CHOICES)
    words = models.CharField(max_length=MAX_LINE_LENGTH, blank=True)
    target = models.ForeignKey(
        Combatant, models.CASCADE, null=True, blank=True, related_name="+", verbose_name="on"
    )
    effect = models.CharField(max_length=20, choices=EFFECT_CHOICES, blank=True)
    amount = build_integer_field(1, -100, 100)
    difficulty = build_optional_integer_field(0, 20)
    roll = models.CharField(max_length=MAX_LINE_LENGTH, blank=True)
    success = models.BooleanField(default=False)
    # How much of `amount` took effect. None until its exchange is resolved.
    applied_amount = build_optional_integer_field(-100, 100)

    class Meta:
        verbose_name = "deed"

    def __str__(self) -> str:
        return self.words or self.get_task_display()

    @property
    def is_secret(self) -> bool:
        return self.conflict.secret or bool(self.target and self.target.is_secret)

    @property
    def is_settled(self) -> bool:
        """Whether the PC has rolled or sits out the exchange."""
        return bool(self.roll) or self.task == self.SITS_OUT

    @property
    def awaits_ruling(self) -> bool:
        """Whether this is an ability whose effect the GM has not set yet."""
        return self.task == self.ABILITY and not self.effect

    @property
    def boost(self) -> Boost | None:
        """The boost that a success gives, or None without a target and an effect."""
        if not (self.target and self.effect):
            return None
        return Boost(self.target.key, Effect(self.effect), self.amount, self.exchange, self.exchange)


class Exchange(GameRow):
    """One resolved exchange of a running conflict."""

    conflict = models.ForeignKey(Conflict, models.CASCADE, related_name="+")
    # The number of the ledger entry that resolved it.
    entry = build_integer_field(0, 0, 1_000 * MAX_AMOUNT)
    record = models.JSONField(validators=[validators.validate_exchange_record])
    # Log lines for the actions of characters who have since been removed.
    archived_actions = models.JSONField(
        default=list, blank=True, validators=[validators.validate_action_records]
    )

    def __str__(self) -> str:
        return f"An exchange of {self.conflict}"

    @property
    def is_secret(self) -> bool:
        return self.conflict.secret


class Report(HistoryRow):
    """A closed conflict's result and log, in a public version and a GM version."""

    # The primary key of the closed conflict, whose URL now shows this report.
    conflict_id = models.UUIDField(db_index=True)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    result = models.TextField()
    log = models.JSONField(default=list, blank=True, validators=[validators.validate_conflict_log])
    gm_result = models.TextField()
    gm_log = models.JSONField(default=list, blank=True, validators=[validators.validate_conflict_log])

    def __str__(self) -> str:
        return self.name
