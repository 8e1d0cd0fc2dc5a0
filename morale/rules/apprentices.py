"""A new apprentice's starting values, and the level to which a master can train them."""

from campaigns.rules.dice import Dice, roll_total
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from morale.rules.talents import Talents

ATTRIBUTE_CDP = 3
SKILL_CDP = 5
# Both tables are indexed by 2d6, from 2 to 12.
MOTIVATIONS = (
    "Accumulate",
    "Build",
    "Find Safety",
    "Hedonism",
    "Make Amends",
    "Preach",
    "Protect",
    "Reunite",
    "Revenge",
    "Stay Alive",
    "Take Advantage",
)
COMPLICATIONS = (
    "Addiction",
    "Betrayed",
    "Code of Honor",
    "Criminal Past",
    "Daredevil",
    "Dark Secret",
    "Family Obligation",
    "Famous",
    "Loss",
    "Outstanding Debt",
    "Personal Enemy",
)
SUGGESTED_PROFESSIONS = (
    "Aneen drover",
    "Chirurgeon",
    "Farmer",
    "Guard",
    "Lorekeeper",
    "Peddler",
    "Salvager",
    "Scout",
    "Synthsmith",
    "Tinker",
)


def roll_on_table(table: tuple[str, ...], dice: Dice) -> str:
    """Roll 2d6 and return the matching entry of `table`, whose first entry is for a 2."""
    return table[roll_total(dice, 2, 6) - 2]


def compute_trained_level(master: Talents, pupil: Talents, skill: str) -> int:
    """Return `pupil`'s level in `skill` after a month of training, or raise if it would not rise."""
    skill = master.get_skill_name(skill)
    if skill not in master.skills:
        raise RuleViolationError(f"{master.name} has no {skill} to teach.", "skill", code="unknown_skill")
    level = master.get_skill_level(skill) - 1
    if level <= pupil.get_skill_level(skill):
        raise RuleViolationError(
            f"{master.name} can teach {skill} up to {format_signed(level)}, "
            f"and {pupil.name} already has {format_signed(pupil.get_skill_level(skill))}.",
            "skill",
        )
    return level
