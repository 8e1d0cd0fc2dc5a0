"""The seven disasters. Only the tsunami's values are in the book; the others are house rules."""

from dataclasses import dataclass

from campaigns.rules.house_rules import HouseRule, RuleValueGetter
from campaigns.rules.text_formatting import format_list
from conflicts.rules.traits import Pool

TARGET_POOLS = (None, Pool.HEALTH, Pool.INFRASTRUCTURE)


@dataclass(frozen=True)
class Hazard:
    """How a disaster's damage is applied. The factors apply after Armor and the split between pools."""

    name: str
    aims: Pool | None = None
    health_factor: int = 1
    infrastructure_factor: int = 1
    ignores_armor: bool = False

    @property
    def about(self) -> str:
        """A sentence that describes how the disaster's damage is applied."""
        factors = {Pool.HEALTH: self.health_factor, Pool.INFRASTRUCTURE: self.infrastructure_factor}
        parts = [f"all damage to {self.aims}" if self.aims else "damage is split"]
        parts += [
            f"the {pool} share is {'doubled' if factor == 2 else f'multiplied by {factor}'}"
            for pool, factor in factors.items()
            if factor != 1
        ]
        parts += ["Armor is no help"] if self.ignores_armor else []
        sentence = format_list(parts)
        return f"{sentence[0].upper()}{sentence[1:]}."


DEFAULT_HAZARD = Hazard("Disaster")
BOOK_HAZARDS = {"tsunami": Hazard("Tsunami", infrastructure_factor=2)}
HOUSE_RULE_HAZARDS = {
    "fire": Hazard("Fire", infrastructure_factor=2),
    "quake": Hazard("Quake", infrastructure_factor=2),
    "flood": Hazard("Flood"),
    "storm": Hazard("Storm"),
    "plague": Hazard("Plague", aims=Pool.HEALTH, ignores_armor=True),
    "iron_wind": Hazard("Iron wind", health_factor=2, ignores_armor=True),
}


def _build_house_rules(key: str, hazard: Hazard) -> tuple[HouseRule, ...]:
    row, aims = hazard.name, ("Both pools", "Health", "Infrastructure")
    return (
        HouseRule(f"{key}_aims", "Hits", TARGET_POOLS.index(hazard.aims), choices=aims, row=row),
        HouseRule(f"{key}_health", "Health ×", hazard.health_factor, high=10, row=row),
        HouseRule(
            f"{key}_infrastructure", "Infrastructure ×", hazard.infrastructure_factor, high=10, row=row
        ),
        HouseRule(f"{key}_armor", "Ignores Armor", int(hazard.ignores_armor), choices=("No", "Yes"), row=row),
    )


RULES = {key: _build_house_rules(key, hazard) for key, hazard in HOUSE_RULE_HAZARDS.items()}


def build_hazards(get_rule_value: RuleValueGetter) -> dict[str, Hazard]:
    """Return the seven disasters by key, with the campaign's house rule values."""
    hazards_by_key = dict(BOOK_HAZARDS)
    for key, rules in RULES.items():
        aims, health, infrastructure, ignores_armor = map(get_rule_value, rules)
        hazards_by_key[key] = Hazard(
            HOUSE_RULE_HAZARDS[key].name, TARGET_POOLS[aims], health, infrastructure, bool(ignores_armor)
        )
    return hazards_by_key
