"""The check interface that tasks, crafting and conflicts use, dispatched on `Character.system`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol

from campaigns.models import Row
from campaigns.persistence.game import Game
from campaigns.rules.dice import Dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from characters.models import CYPHER, Ability, Character, CheckRoll, Skill
from characters.rules import checks, types
from characters.rules.checks import Check, Outcome, Pool
from characters.services import pools


class CheckSystem(Protocol):
    """The check operations that each value of `Character.system` implements."""

    def get_skill_level(self, game: Game, character: Character, name: str) -> int: ...

    def list_extra_skills(self, game: Game, character: Character) -> list[str]: ...

    def compute_success_chance(self, game: Game, character: Character, check: Check) -> float: ...

    def attempt(self, game: Game, character: Character, check: Check, dice: Dice) -> Outcome: ...


def get_skill_level(game: Game, character: Character, name: str) -> int:
    """Return the steps by which the skill `name`, or its equivalent in another system, eases a check."""
    return CHECK_SYSTEMS[character.system].get_skill_level(game, character, name)


def list_extra_skills(game: Game, character: Character) -> list[str]:
    """Return the names that `Check.skill` accepts besides the character's Skill and Ability rows."""
    return CHECK_SYSTEMS[character.system].list_extra_skills(game, character)


def compute_effort_cost(game: Game, character: Character, check: Check) -> int:
    """Return the Pool points that `check` costs `character`, after Edge, armor and impairment."""
    surcharge = game.get_rule_value(checks.IMPAIRED_EFFORT) if pools.is_impaired(game, character) else 0
    if check.pool == Pool.SPEED:
        surcharge += checks.get_armor_cost(character.armor_weight, character.type, game.get_rule_value)
    edge = getattr(character, f"{check.pool}_edge")
    return checks.compute_effort_cost(
        check.effort, edge, game.get_rule_value, initial_cost=check.initial_cost, level_surcharge=surcharge
    )


def compute_difficulty(game: Game, character: Character, check: Check) -> int:
    """Return the difficulty of `check` after the character's skill, assets and Effort."""
    skill = get_skill_level(game, character, check.skill) if check.skill else 0
    return checks.compute_final_difficulty(check, skill, game.get_rule_value)


def _get_skill_names(skill: Skill) -> set[str]:
    """Return the normalized `name` and `counts_as` of `skill`."""
    return {normalize_name(name) for name in (skill.name, skill.counts_as) if name}


def _find_skill(game: Game, character: Character, name: str) -> Skill | None:
    expected_name = normalize_name(name)
    skills = game.where(Skill, character=character)
    return next((skill for skill in skills if expected_name in _get_skill_names(skill)), None)


class CypherCheckSystem:
    def get_skill_level(self, game: Game, character: Character, name: str) -> int:
        """Return the level of the skill `name`, plus 1 for a trained ability of the same name."""
        skill = _find_skill(game, character, name)
        level = skill.level if skill else types.get_starting_skill_level(character.type, name)
        names = _get_skill_names(skill) if skill else {normalize_name(name)}
        abilities = game.where(Ability, character=character, trained=True)
        is_trained = any(normalize_name(ability.name) in names for ability in abilities)
        return min(level + is_trained, types.SPECIALIZED)

    def list_extra_skills(self, game: Game, character: Character) -> list[str]:
        """Return an empty list, since every Cypher skill is a Skill or Ability row."""
        return []

    def compute_success_chance(self, game: Game, character: Character, check: Check) -> float:
        """Return the probability that `character` passes `check` on a d20."""
        return checks.compute_success_chance(compute_difficulty(game, character, check))

    def attempt(self, game: Game, character: Character, check: Check, dice: Dice) -> Outcome:
        """Spend the Pool cost of `check` and roll a d20. A natural 20 refunds the cost."""
        if check.effort > character.effort:
            raise RuleViolationError(
                f"{character}'s Effort is {character.effort}, not {check.effort}.", "effort"
            )
        cost, is_impaired = compute_effort_cost(game, character, check), pools.is_impaired(game, character)
        pools.adjust_pool(game, character, check.pool, -cost)
        outcome = checks.roll_check(compute_difficulty(game, character, check), dice, is_impaired=is_impaired)
        if cost and outcome.refunds_cost:
            pools.adjust_pool(game, character, check.pool, cost)
            return replace(outcome, text=f"{outcome.text}, and its cost of {cost} refunded")
        return outcome


CHECK_SYSTEMS: dict[str, CheckSystem] = {CYPHER: CypherCheckSystem()}


def compute_success_chance(game: Game, character: Character, check: Check) -> float:
    """Return the probability of passing `check`, with the dice of the character's system."""
    return CHECK_SYSTEMS[character.system].compute_success_chance(game, character, check)


def attempt_check(game: Game, character: Character, check: Check, dice: Dice) -> Outcome:
    """Spend the Pool points that `check` costs, and roll it."""
    return CHECK_SYSTEMS[character.system].attempt(game, character, check, dice)


def apply_rest_day_easing(game: Game, character: Character, check: Check) -> Check:
    """Return `check` eased by one step if `character` spent a banked day of relaxation today."""
    return replace(check, eased=check.eased + 1) if character.rested_on == game.today else check


def spend_rest_day(game: Game, character: Character) -> None:
    """Consume one banked day of relaxation, which eases today's checks by one step."""
    if character.rested_on == game.today:
        raise RuleViolationError(f"{character}'s tasks are eased today already.")
    if not character.rest_days:
        raise RuleViolationError(f"{character} has no day of relaxation banked.")
    character.rest_days -= 1
    character.rested_on = game.today


def record_roll(
    game: Game, character: Character, text: str, *, success: bool = True, subjects: Iterable[Row | None] = ()
) -> str:
    """Add a CheckRoll and return `text`. `subjects` are the rows that `text` names, besides `character`."""
    roll = CheckRoll(character_id=character.pk, text=text, success=success)
    game.add(roll, subjects=[character, *subjects])
    return text


def roll_check(game: Game, character: Character, check: Check) -> str:
    """Attempt `check`, record the roll, and return its summary."""
    dice = game.get_next_attempt_dice("Check", "check", character.serial)
    outcome = attempt_check(game, character, apply_rest_day_easing(game, character, check), dice)
    verb = "succeeds" if outcome.success else "fails"
    task = f"a difficulty {check.difficulty} {check.pool.capitalize()} task"
    text = f"{character} {verb} at {task}: {outcome.text}"
    return record_roll(game, character, text, success=outcome.success)
