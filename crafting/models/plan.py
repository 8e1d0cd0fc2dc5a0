"""Stored plans, and the product attributes that plans and projects share."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models import GameRow, SecretRow
from campaigns.models.fields import (
    MAX_AMOUNT,
    MAX_LINE_LENGTH,
    MAX_NAME_LENGTH,
    build_enum_choices,
    build_integer_field,
)
from characters.models.belongings import build_plan_key_field
from characters.rules.iotum import IOTUM_NAMES, MATERIAL_NAMES
from crafting.rules.blueprint import Blueprint
from crafting.rules.kinds import Kind

MAX_UNITS = 10_000


def validate_units(units: Any) -> None:
    """Raise a `ValidationError` unless `units` maps material keys to valid quantities."""
    if not isinstance(units, dict) or not all(
        material in MATERIAL_NAMES and type(amount) is int and 0 <= amount <= MAX_AMOUNT
        for material, amount in units.items()
    ):
        raise ValidationError("This must give a whole number of units for each material.")


class Design(GameRow):
    """The product's attributes. A project holds a copy of them, so editing its plan does not affect it."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    kind = models.CharField(max_length=30, choices=build_enum_choices(Kind), default=Kind.INSTALLATION)
    level = build_integer_field(1, 1, 10)
    about = models.CharField("what it does", max_length=MAX_LINE_LENGTH, blank=True)
    size = build_integer_field(10, 1, 100_000, "size in feet")
    health = build_integer_field(0, -100, 100)
    infrastructure = build_integer_field(0, -100, 100)
    damage = build_integer_field(0, -100, 100, "damage inflicted")
    armor = build_integer_field(0, -100, 100, "Armor")
    note = models.CharField(
        "special ability", max_length=MAX_LINE_LENGTH, blank=True, help_text="Shown in the stat block."
    )
    defensive = models.BooleanField("a defensive structure", default=False)
    one_only = models.BooleanField("only one counts", default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def crafting_kind(self) -> Kind:
        """The `kind` field as a `Kind`."""
        return Kind(self.kind)

    @staticmethod
    def get_design_values(source: Design | Blueprint) -> dict[str, Any]:
        """Return the product attributes of `source` that `DESIGN_FIELDS` lists, by name."""
        return {name: getattr(source, name) for name in DESIGN_FIELDS}


DESIGN_FIELDS = [field.name for field in Design._meta.fields if field.editable]


class Plan(Design, SecretRow):
    """A GM's own plan or, with `replaces`, their version of a starter plan."""

    replaces = models.SlugField(max_length=MAX_NAME_LENGTH, blank=True, db_index=False)
    iotum = models.JSONField(default=dict, blank=True, validators=[validate_units])
    parts = build_integer_field(0, 0, MAX_UNITS)
    materials = build_integer_field(0, 0, MAX_UNITS)

    @classmethod
    def from_starter(cls, starter: Blueprint) -> Plan:
        """Return an unsaved, editable copy of the built-in plan `starter`, which it replaces."""
        needs = {"iotum": dict(starter.iotum), "parts": starter.parts, "materials": starter.materials}
        return cls(replaces=starter.key, **cls.get_design_values(starter), **needs)

    @property
    def key(self) -> str:
        """The library key: that of the starter plan it replaces, or else its primary key."""
        return self.replaces or str(self.pk)

    @property
    def blueprint(self) -> Blueprint:
        """This row as the immutable `Blueprint` that the rules use."""
        return Blueprint(
            key=self.key,
            iotum={key: self.iotum[key] for key in IOTUM_NAMES if self.iotum.get(key)},
            parts=self.parts,
            materials=self.materials,
            secret=self.secret,
            **{**self.get_design_values(self), "kind": self.crafting_kind},
        )


class PlanSnapshot(GameRow):
    """The last public values of a removed or secret plan, from which its products are still repaired."""

    plan_key = build_plan_key_field()
    kind = models.CharField(max_length=30, choices=build_enum_choices(Kind), default=Kind.INSTALLATION)
    iotum = models.JSONField(default=dict, blank=True, validators=[validate_units])

    def __str__(self) -> str:
        return "the requirements of a former plan"
