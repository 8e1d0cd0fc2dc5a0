"""The assessed difficulty of a project, as a sum of labelled terms."""

from dataclasses import dataclass

from campaigns.rules.house_rules import RuleValueGetter
from characters.rules.checks import MAX_ASSETS
from crafting.rules.kinds import DIFFICULTY_MODIFIERS, Kind

MAX_DIFFICULTY = 10
SKILL_LABELS = {-1: "Inability", 0: "Unskilled", 1: "Trained", 2: "Specialized"}


@dataclass(frozen=True)
class DifficultyFactors:
    """The inputs to a project's difficulty, in steps."""

    kind: Kind
    level: int
    skill: int = 0
    assets: int = 0
    ability: int = 0
    helper: bool = False
    substitution: bool = False
    modifications: int = 0
    interference: int = 0
    # Interference from secret installations, which is labelled "Other".
    hidden: int = 0
    repair: int = 0


@dataclass(frozen=True)
class DifficultyTerm:
    label: str
    steps: int


@dataclass(frozen=True)
class Assessment:
    lines: tuple[DifficultyTerm, ...]

    @property
    def difficulty(self) -> int:
        """The sum of the terms' steps, and at least 0."""
        return max(0, sum(line.steps for line in self.lines))

    @property
    def can_start(self) -> bool:
        """Whether the difficulty is at most `MAX_DIFFICULTY`."""
        return self.difficulty <= MAX_DIFFICULTY


def assess_difficulty(factors: DifficultyFactors, get_rule_value: RuleValueGetter) -> Assessment:
    """Return the nonzero labelled terms whose sum is the project's difficulty."""
    lines = (
        DifficultyTerm("Level", factors.level),
        DifficultyTerm(factors.kind.label, get_rule_value(DIFFICULTY_MODIFIERS[factors.kind])),
        DifficultyTerm("Substitution", int(factors.substitution)),
        DifficultyTerm("Modified effect", factors.modifications),
        DifficultyTerm("Reactive fields", factors.interference),
        DifficultyTerm("Other", factors.hidden),
        DifficultyTerm("Repair", -factors.repair),
        DifficultyTerm(SKILL_LABELS[factors.skill], -factors.skill),
        DifficultyTerm("Assets", -min(factors.assets, get_rule_value(MAX_ASSETS))),
        DifficultyTerm("Abilities", -factors.ability),
        DifficultyTerm("Helper", -int(factors.helper)),
    )
    return Assessment(tuple(line for line in lines if line.steps))
