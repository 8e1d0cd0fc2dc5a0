"""An immutable crafting plan: its product, minimum level and material cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from campaigns.rules.text_formatting import format_signed
from characters.rules.iotum import MATERIALS, PARTS
from crafting.rules.kinds import Kind

type Units = Mapping[str, int]


@dataclass(frozen=True)
class Blueprint:
    """A plan's values. `level` is the minimum crafting level, and `size` the largest diameter in feet."""

    key: str
    name: str
    kind: Kind
    level: int
    about: str = ""
    iotum: Units = field(default_factory=dict)
    parts: int = 0
    materials: int = 0
    size: int = 1
    health: int = 0
    infrastructure: int = 0
    damage: int = 0
    armor: int = 0
    note: str = ""
    defensive: bool = False
    one_only: bool = False
    secret: bool = False
    # True for a starter plan that the GM has not edited.
    house: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def needs(self) -> Units:
        """The required units of each iotum, parts and materials, without zero entries."""
        required = {**self.iotum, PARTS: self.parts, MATERIALS: self.materials}
        return {material: units for material, units in required.items() if units}

    @property
    def stat_bonus_labels(self) -> list[str]:
        """A label such as "+1 Armor" for each community stat that the product changes."""
        stats = {
            "health": self.health,
            "infrastructure": self.infrastructure,
            "damage inflicted": self.damage,
            "Armor": self.armor,
        }
        return [f"{format_signed(amount)} {stat}" for stat, amount in stats.items() if amount]


def build_starter_plan(
    kind: Kind, key: str, name: str, level: int, about: str, iotum: Units | None = None, **attributes: Any
) -> Blueprint:
    """Return a built-in plan. `key` is stored in rows and URLs, so it must never change."""
    return Blueprint(key, name, kind, level, about, iotum or {}, house=True, **attributes)
