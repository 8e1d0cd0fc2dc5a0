"""Long-term tasks, and the rows that their payouts create."""

from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_NAME_LENGTH,
    build_day_field,
    build_enum_choices,
    build_integer_field,
)
from characters.models import Character
from characters.rules.checks import Pool
from characters.rules.iotum import IOTUM_NAMES
from communities.models import Community
from downtime.rules.tasks import TASK_KINDS
from downtime.rules.tasks.general import KEEP_BOND, KEEP_TREATY
from morale.models import Person


class Task(GameRow):
    class State(models.TextChoices):
        PROPOSED = "proposed"
        QUEUED = "queued"
        RUNNING = "running"
        INTERRUPTED = "interrupted"

    class BlockedReason(models.TextChoices):
        SLOTS_FULL = "slots_full"
        DUPLICATE = "duplicate"
        NEEDS_LEAVE = "needs_leave"
        SECRET_TARGET = "secret_target"
        # A requirement of its kind, a limit, a cost or an absence.
        UNMET_CONDITION = "unmet_condition"

    IN_SLOT = State.RUNNING, State.INTERRUPTED

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=30)
    community = models.ForeignKey(Community, models.SET_NULL, null=True, blank=True, related_name="+")
    choices = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    position = build_integer_field(0, -MAX_AMOUNT, MAX_AMOUNT)
    progress = build_integer_field(0, 0, MAX_AMOUNT)
    days = build_integer_field(0, 0, MAX_AMOUNT)
    # Completed runs. Undo reads it to detect whether a repeating task has paid out.
    payout_count = build_integer_field(0, 0, MAX_AMOUNT)
    repeat = models.BooleanField(default=False)
    # Whether the GM allows it to run concurrently with a task in another place.
    allow_concurrent = models.BooleanField(default=False)
    # Whether the GM has denied that permission. It is cleared when the task next runs.
    concurrency_refused = models.BooleanField(default=False)
    # Why a queued task is not running. Rules read this code, never the message below.
    blocked_reason = models.CharField(max_length=20, choices=BlockedReason, blank=True, default="")
    blocked_message = models.TextField(blank=True)
    # The apprentice that it is delegated to. Read it with `delegation.get_proxy`.
    proxy = models.ForeignKey(Person, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        kind = TASK_KINDS.get(self.kind)
        return f"{self.character}'s {kind.name if kind else 'task'}"

    @property
    def takes_slot(self) -> bool:
        """Whether it occupies a task slot now, because it is running or interrupted."""
        return self.state in self.IN_SLOT

    @property
    def is_running(self) -> bool:
        return self.state == self.State.RUNNING


class PayoutRecord(GameRow):
    """A payout that counts against a limit until `expires` or, if that is None, until the next session."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=60)
    expires = build_day_field()

    def __str__(self) -> str:
        return self.subject


class Scene(GameRow):
    """A scene for the GM to play. Its `task`, if any, is interrupted until then."""

    text = models.TextField()
    character = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    task = models.ForeignKey(Task, models.SET_NULL, null=True, blank=True, related_name="+")
    parley = models.BooleanField(default=False)
    neighbour = models.ForeignKey(Community, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.text

    @property
    def is_secret(self) -> bool:
        """Always true: only GMs see a scene."""
        return True


class Bond(GameRow):
    """A relationship, or a child until the day `adult_day`. Without upkeep it lapses on the day `due`."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    pool = models.CharField(max_length=10, choices=build_enum_choices(Pool))
    every = build_integer_field(3, 1, 12, "needs 1 month in every")
    due = models.PositiveIntegerField(default=0)
    adult_day = build_day_field()
    upkeep = KEEP_BOND

    class Meta:
        verbose_name = "loved one"

    def __str__(self) -> str:
        return self.name

    @property
    def is_child(self) -> bool:
        """Whether the bond is with a child who is being raised, rather than a relationship."""
        return self.adult_day is not None

    @property
    def source(self) -> str:
        """The `PoolModifier.source` value of the Pool point that this bond gives."""
        return f"bond:{self.pk}"


class Treaty(SecretRow):
    class Terms(models.TextChoices):
        DEFENCE = "defence", "Mutual defence"
        FOOD = "food", "Trade in food"
        ARMS = "arms", "Trade in arms"
        MATERIALS = "materials", "Trade in building materials"
        IOTUM = "iotum", "Trade in iotum"
        CEASEFIRE = "ceasefire", "Cessation of hostilities"
        PACT = "pact", "Pact of non-aggression"

    community = models.ForeignKey(Community, models.CASCADE, related_name="+", verbose_name="between")
    neighbour = models.ForeignKey(Community, models.CASCADE, related_name="+", verbose_name="and")
    terms = models.CharField(max_length=10, choices=Terms, default=Terms.DEFENCE)
    iotum = models.CharField(max_length=20, choices=IOTUM_NAMES, blank=True)
    due = models.PositiveIntegerField(default=0)
    upkeep = KEEP_TREATY
    # Two communities can have one treaty of each of these terms, and any number of trade routes.
    STANDING_TERMS = frozenset({Terms.DEFENCE, Terms.CEASEFIRE, Terms.PACT})

    class Meta:
        verbose_name_plural = "treaties"

    def __str__(self) -> str:
        return f"{self.get_terms_display()} with {self.neighbour}"

    @property
    def is_trade(self) -> bool:
        return self.terms not in self.STANDING_TERMS

    @property
    def is_secret(self) -> bool:
        return self.secret or self.community.secret or self.neighbour.secret


class Expedition(GameRow):
    """The search for a satellite's site."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+")
    progress = build_integer_field(0, 0, MAX_AMOUNT)

    def __str__(self) -> str:
        return f"{self.community}'s satellite"

    @property
    def is_secret(self) -> bool:
        return self.community.secret
