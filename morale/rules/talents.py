"""Attributes, skills, what they add to a check, and what it costs to raise them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter
from campaigns.rules.text_formatting import format_signed
from campaigns.rules.text_normalization import normalize_name
from morale.rules.checks import Term


class Attribute(StrEnum):
    REASON = auto()
    ACUMEN = auto()
    PHYSICALITY = auto()
    INFLUENCE = auto()
    DEXTERITY = auto()


@dataclass(frozen=True)
class RatingScale:
    """House rules for the range of attributes or of skills, and for the CDP cost of one step."""

    lowest: HouseRule
    highest: HouseRule
    cost: HouseRule

    @classmethod
    def from_defaults(cls, noun: str, lowest: int, highest: int, cost: int) -> RatingScale:
        """Build the house rules for `noun` ("attribute" or "skill") with these default values."""
        row = f"{noun.capitalize()}s"
        return cls(
            HouseRule(f"morale_{noun}_lowest", "Lowest", lowest, Origin.REPORTED, -10, 0, row=row),
            HouseRule(f"morale_{noun}_highest", "Highest", highest, Origin.REPORTED, 1, 10, row=row),
            HouseRule(f"morale_{noun}_cost", "CDP for a step", cost, row=row),
        )

    @property
    def rules(self) -> tuple[HouseRule, ...]:
        return self.lowest, self.highest, self.cost


ATTRIBUTE_SCALE = RatingScale.from_defaults("attribute", -2, 4, cost=3)
SKILL_SCALE = RatingScale.from_defaults("skill", -3, 4, cost=1)
SUGGESTED_SKILLS = (
    "Barter",
    "Farming",
    "Healing",
    "Hunting",
    "Inspiration",
    "Intimidation",
    "Mending",
    "Numenera",
    "Psychology",
    "Scavenging",
    "Survival",
    "Tactics",
)


@dataclass(frozen=True)
class Talents:
    """A person's attribute and skill levels."""

    name: str
    attributes: Mapping[Attribute, int] = field(default_factory=dict)
    skills: Mapping[str, int] = field(default_factory=dict)

    def get_skill_name(self, skill: str) -> str:
        """Return the known skill whose normalized name matches `skill`, or else `skill` itself."""
        name = normalize_name(skill)
        return next((known for known in self.skills if normalize_name(known) == name), skill)

    def get_skill_level(self, skill: str) -> int:
        return self.skills.get(self.get_skill_name(skill), 0)

    def get_modifiers(self, attribute: Attribute, skill: str) -> tuple[int, int]:
        """Return the levels of `attribute` and `skill`, each 0 if the person lacks it."""
        return self.attributes.get(attribute, 0), self.get_skill_level(skill)


def build_team_terms(team: Sequence[Talents], attribute: Attribute, skill: str) -> list[Term]:
    """Return the modifier terms for a check by `team`.

    The best member adds both attribute and skill, and each other member adds the higher of the two.
    """
    if not team:
        return []
    # On a tie the weaker helper rolls, which gives the highest total.
    roller = max(
        team,
        key=lambda member: (
            sum(member.get_modifiers(attribute, skill)),
            min(member.get_modifiers(attribute, skill)),
        ),
    )
    attribute_mod, skill_mod = roller.get_modifiers(attribute, skill)
    terms = [Term(attribute.capitalize(), attribute_mod, roller.name)]
    if skill:
        terms.append(Term(roller.get_skill_name(skill), skill_mod, roller.name))
    helpers = [member for member in team if member is not roller]
    return terms + [
        Term("Group check", max(member.get_modifiers(attribute, skill)), member.name) for member in helpers
    ]


@dataclass(frozen=True)
class CdpBalance:
    """CDP available for one purchase.

    `earmarked` points can buy only this type of rating, and `free` ones any.
    """

    earmarked: int
    free: int


def buy_step(
    rating_name: str, level: int, scale: RatingScale, balance: CdpBalance, get_rule_value: RuleValueGetter
) -> CdpBalance:
    """Return the balance that remains after raising a rating from `level` by one step."""
    if level >= (highest := get_rule_value(scale.highest)):
        raise RuleViolationError(
            f"{rating_name} is already {format_signed(level)}, and {format_signed(highest)} is the limit."
        )
    cost, available = get_rule_value(scale.cost), balance.earmarked + balance.free
    if cost > available:
        raise RuleViolationError(f"Raising {rating_name} costs {cost} CDP, with {available} to spend on it.")
    earmarked = min(cost, balance.earmarked)
    return CdpBalance(balance.earmarked - earmarked, balance.free - (cost - earmarked))
