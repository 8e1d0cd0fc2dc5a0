"""Rolls made from the sheet, and MinimalD6's implementation of the check interface."""

from dataclasses import dataclass

from campaigns.persistence.game import Game
from campaigns.rules.dice import Dice
from campaigns.rules.dice_input import Faces, build_submitted_dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from campaigns.rules.text_normalization import normalize_name
from characters.models import Character
from characters.rules.checks import Check, Outcome, Pool, compute_final_difficulty
from characters.rules.types import INABILITY, PRACTICED, TRAINED, get_numenera_skill
from characters.services.checks import record_roll
from minimal_d6.models import Sheet
from minimal_d6.rules import rolls
from minimal_d6.rules.build import is_starred, strip_star
from minimal_d6.rules.classes import INEPT_WITH_NUMENERA, SKILLED_AT, SKILLED_WITH_NUMENERA
from minimal_d6.rules.gear import Armor
from minimal_d6.services import health


@dataclass(frozen=True)
class RollResult:
    faces: Faces
    from_table: bool = False

    @property
    def success(self) -> bool:
        """Whether any die shows a 5 or a 6."""
        return rolls.is_success(self.faces)

    def __str__(self) -> str:
        return format_list(map(str, self.faces)) + (" (from the table)" if self.from_table else "")


def roll_dice(game: Game, count: int, submitted_faces: Faces, field: str, *subject: str | int) -> RollResult:
    """Roll `count` d6 keyed on `subject`, or use `submitted_faces`. Errors are reported on `field`."""
    dice = build_submitted_dice(submitted_faces, count, field) or game.get_next_attempt_dice(
        "MinimalD6", "d6", *subject
    )
    return RollResult(tuple(dice.roll(6) for _ in range(count)), from_table=bool(submitted_faces))


def roll_from_sheet(
    game: Game, sheet: Sheet, count: int, submitted_faces: Faces = (), *, action_text: str = ""
) -> str:
    """Roll `count` d6 for the character, record the result and return its text."""
    if not rolls.DISADVANTAGE_DICE <= count <= rolls.ADVANTAGE_DICE:
        raise RuleViolationError(f"A roll is 1, 2 or 3 dice, not {count}.")
    roll_result = roll_dice(game, count, submitted_faces, "faces", "roll", sheet.character.serial)
    text = f"{sheet} {'succeeds' if roll_result.success else 'fails'}{action_text}: {roll_result}"
    return record_roll(game, sheet.character, text, success=roll_result.success)


def use_starred_special(
    game: Game, sheet: Sheet, special: str, submitted_faces: Faces = (), *, pay: bool
) -> str:
    """Roll `special` at a disadvantage, or with `pay` at an advantage for 1 damage."""
    if not is_starred(special) or special not in sheet.build.usable_specials:
        raise RuleViolationError(f"{sheet} has no starred special called “{strip_star(special)}”.")
    if not pay:
        return roll_from_sheet(
            game, sheet, rolls.DISADVANTAGE_DICE, submitted_faces, action_text=f" at {strip_star(special)}"
        )
    health.require_standing(game, sheet)
    health.adjust_health(game, sheet, -1)
    return roll_from_sheet(
        game,
        sheet,
        rolls.ADVANTAGE_DICE,
        submitted_faces,
        action_text=f" at {strip_star(special)}, for 1 damage",
    )


def find_armor_penalty(sheet: Sheet, attribute: str) -> str:
    """Return the armor drawback that hinders a roll with `attribute`, or an empty string."""
    return sheet.build.find_armor_drawback(Armor(sheet.armor)) if attribute == Pool.SPEED else ""


def _list_advantage_sources(sheet: Sheet) -> list[str]:
    """Return the descriptor, skills and unstarred specials that can give an advantage."""
    specials = [name for name in sheet.build.usable_specials if not is_starred(name)]
    names = [sheet.character.descriptor, *specials, *sheet.knacks.split(",")]
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))


def _has_advantage(sheet: Sheet, skill: str) -> bool:
    """Return whether the descriptor, a special or an entry in `knacks` matches `skill`."""
    matching_names = {normalize_name(skill), normalize_name(f"{SKILLED_AT} {skill}")}
    if get_numenera_skill(skill):
        matching_names |= {SKILLED_WITH_NUMENERA, f"{SKILLED_AT} numenera"}
    return any(normalize_name(source) in matching_names for source in _list_advantage_sources(sheet))


def _is_inept(sheet: Sheet, skill: str) -> bool:
    """Return whether `skill` is a numenera skill and the character is inept with numenera."""
    return bool(get_numenera_skill(skill)) and INEPT_WITH_NUMENERA in sheet.build.drawbacks


class MinimalD6CheckSystem:
    """Assets and other easing lower the difficulty. Specials and drawbacks change the dice."""

    def get_skill_level(self, game: Game, character: Character, name: str) -> int:
        """Return the Cypher skill level equivalent to the character's specials and drawbacks."""
        [sheet] = game.where(Sheet, character=character)
        return (TRAINED if _has_advantage(sheet, name) else PRACTICED) + (
            INABILITY if _is_inept(sheet, name) else 0
        )

    def list_extra_skills(self, game: Game, character: Character) -> list[str]:
        """Return the descriptor, knacks and unstarred specials, which checks offer as skills."""
        [sheet] = game.where(Sheet, character=character)
        return _list_advantage_sources(sheet)

    def compute_success_chance(self, game: Game, character: Character, check: Check) -> float:
        """Return the chance of passing `check` with a d6 pool, or 0 or 1 if it needs no roll."""
        result = rolls.get_automatic_result(
            compute_final_difficulty(check, 0, game.get_rule_value), game.get_rule_value
        )
        return (
            rolls.compute_success_chance(self._count_dice(game, character, check))
            if result is None
            else float(result)
        )

    def attempt(self, game: Game, character: Character, check: Check, dice: Dice) -> Outcome:
        """Resolve `check` with a d6 pool, unless its difficulty decides it. Reject any Effort."""
        if check.effort:
            raise RuleViolationError(
                f"{character} is a MinimalD6 character, and has no Effort to apply.",
                "effort",
                code="effort_unavailable",
            )
        difficulty = compute_final_difficulty(check, 0, game.get_rule_value)
        if (result := rolls.get_automatic_result(difficulty, game.get_rule_value)) is not None:
            return Outcome(result, "no roll needed" if result else f"difficulty {difficulty} is out of reach")
        roll_result = RollResult(tuple(dice.roll(6) for _ in range(self._count_dice(game, character, check))))
        return Outcome(roll_result.success, f"{roll_result}, needing a 5 or a 6")

    def _count_dice(self, game: Game, character: Character, check: Check) -> int:
        [sheet] = game.where(Sheet, character=character)
        return rolls.count_check_dice(
            compute_final_difficulty(check, 0, game.get_rule_value),
            sheet.get_attribute_score(check.pool),
            game.get_rule_value,
            helped=_has_advantage(sheet, check.skill),
            hindered=_is_inept(sheet, check.skill) or bool(find_armor_penalty(sheet, check.pool)),
        )
