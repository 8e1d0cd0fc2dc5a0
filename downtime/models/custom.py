"""Task and event kinds that a GM defines. Each converts to a catalogue entry."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models import GameRow
from campaigns.models.fields import MAX_LINE_LENGTH, MAX_NAME_LENGTH, build_enum_choices, build_integer_field
from campaigns.rules.calendar import Unit
from campaigns.rules.text_formatting import format_list
from characters.rules.checks import Check, Pool
from characters.rules.types import Type
from downtime.rules import custom_effects
from downtime.rules.effects import Duration, ModifyStat, PersonalEffect
from downtime.rules.events.kinds import EventKind, Nature, Relief, Resolution, Stage, Timer, build_causes
from downtime.rules.tasks.kinds import (
    Needs,
    Place,
    TaskKind,
    build_fixed_reward,
    build_rank_cap_limit,
    is_cost,
)

PLACE_LABELS = {
    Place.HOME.value: "In the community",
    Place.AWAY.value: "Away from it",
    Place.ANYWHERE.value: "Anywhere",
}


def parse_custom_serial(kind_key: str) -> int | None:
    """Return the serial in a `CustomKind.key`, or None for a built-in kind's key."""
    match = re.fullmatch(r"own-([0-9]+)", kind_key)
    return int(match[1]) if match else None


def validate_effects(stored_effects: Any) -> None:
    if not custom_effects.is_valid_effect_list(stored_effects):
        raise ValidationError("This is not a list of effects.")


def build_effects_field(label: str, help_text: str = "") -> models.JSONField:
    """Return a JSON model field that stores a list of `[key, amount]` effects."""
    return models.JSONField(
        label, default=list, blank=True, validators=[validate_effects], help_text=help_text
    )


class CustomKind(GameRow):
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        """The catalogue key that tasks and events refer to it by, such as "own-3"."""
        return f"own-{self.serial}"


class CustomTask(CustomKind):
    about = models.CharField(max_length=MAX_LINE_LENGTH, blank=True)
    months = build_integer_field(1, 1, 120)
    difficulty = build_integer_field(0, 0, 10, "difficulty, 0 for no roll")
    cap = build_integer_field(0, 0, 100, "most per rank, 0 for no limit")
    pool = models.CharField(max_length=10, choices=build_enum_choices(Pool), default=Pool.INTELLECT)
    place = models.CharField(max_length=10, choices=PLACE_LABELS, default=Place.HOME)
    type = models.CharField("only for", max_length=10, choices=build_enum_choices(Type), blank=True)
    reward = build_effects_field("reward")

    class Meta:
        verbose_name = "task of your own"

    @property
    def kind(self) -> TaskKind:
        """This row converted to a `TaskKind` catalogue entry."""
        reward = custom_effects.parse_effects(self.reward)
        stat_effects = [effect for effect in reward if isinstance(effect, ModifyStat)]
        is_personal = all(isinstance(effect, PersonalEffect) for effect in reward)
        return TaskKind(
            self.key,
            self.name,
            "list-checks",
            ": ".join(filter(None, [self.about, format_list(map(str, reward))])) or "Whatever the GM decides",
            Place(self.place),
            Needs.RANK if stat_effects else Needs.NOTHING if is_personal else Needs.BASE,
            self.months,
            Type(self.type) if self.type else None,
            check=(lambda context: Check(self.difficulty, Pool(self.pool))) if self.difficulty else None,
            limit=build_rank_cap_limit(stat_effects[0].stat, lambda context: self.cap, stat_effects[0].amount)
            if self.cap and stat_effects
            else None,
            reward=build_fixed_reward(*reward),
            costs=tuple(filter(is_cost, reward)),
            is_custom=True,
        )


class CustomEvent(CustomKind):
    nature = models.CharField(
        max_length=20, choices=[(n.value, n.value) for n in Nature], default=Nature.NEED
    )
    text = models.CharField("what the table reads", max_length=MAX_LINE_LENGTH)
    effects = build_effects_field("while it is open", "Changes to stats are lifted when it closes.")
    every = build_integer_field(0, 0, 1_000, "every, 0 for never")
    unit = models.CharField(max_length=10, choices=build_enum_choices(Unit), default=Unit.WEEK)
    escalation = build_effects_field("it then adds", "With nothing here, it ends by itself after that time.")
    relief_months = build_integer_field(0, 0, 120, "months of relief work, 0 for none")
    reward = build_effects_field("when it is resolved", "XP, shins and io go to each PC.")

    class Meta:
        verbose_name = "event of your own"

    @property
    def kind(self) -> EventKind:
        """This row converted to an `EventKind` catalogue entry with one stage."""
        resolved, interval = (
            Resolution("Resolved", custom_effects.parse_effects(self.reward)),
            Duration(self.every, Unit(self.unit)),
        )
        escalation = Resolution(
            "It goes further", custom_effects.parse_effects(self.escalation, while_open=True)
        )
        timer = (
            Timer(interval, escalation, every=interval)
            if escalation.effects
            else Timer(interval, Resolution("It ends"))
        )
        stage = Stage(
            Nature(self.nature),
            self.text,
            (resolved,),
            custom_effects.parse_effects(self.effects, while_open=True),
            timer if self.every else None,
            Relief(self.relief_months, resolved) if self.relief_months else None,
        )
        return EventKind(self.key, self.name, "flag", None, build_causes(""), (stage,))
