"""The difficulty, odds and effect of a PC's action in a conflict, as its pages show them."""

from dataclasses import dataclass, replace

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_signed
from characters.models import CYPHER, Skill
from characters.rules.checks import Check
from characters.services import checks
from conflicts.models import ALLIES, CharacterAction, Conflict
from conflicts.rules import community_tasks
from conflicts.rules.battle import Effect
from conflicts.rules.fight import Fight
from conflicts.services.battles import list_combatants
from conflicts.services.character_actions import build_action_check, compute_default_difficulty


def format_default_difficulty(game: Game, conflict: Conflict, fight: Fight) -> str:
    """Format the terms of the default task difficulty. A player sees a hidden enemy's part as "other"."""
    visible_combatants = {
        combatant.key: combatant
        for combatant in list_combatants(game, conflict)
        if game.is_gm or not combatant.is_hidden
    }
    visible_enemies = [
        fighter
        for fighter in fight.fighting
        if fighter.side != str(ALLIES) and fighter.key in visible_combatants
    ]
    strongest = max(visible_enemies, key=lambda fighter: fighter.rank, default=None)
    rank = strongest.rank if strongest else 0
    house_rule_steps = game.get_rule_value(community_tasks.DIFFICULTY_ABOVE_RANK)
    steps = _format_nonzero_steps(
        {
            "by house rule": house_rule_steps,
            "other": compute_default_difficulty(game, fight) - rank - house_rule_steps,
        }
    )
    return ", ".join(
        [f"{rank} for the rank of {visible_combatants[strongest.key]}" if strongest else "0", *steps]
    )


def _format_nonzero_steps(steps: dict[str, int]) -> list[str]:
    return [f"{format_signed(amount)} {label}" for label, amount in steps.items() if amount]


def format_difficulty_breakdown(game: Game, action: CharacterAction, fight: Fight, check: Check) -> str:
    """Format the terms of one roll's difficulty. Only a Cypher character's includes easing steps."""
    base_text = (
        format_default_difficulty(game, action.conflict, fight)
        if action.difficulty is None
        else f"{action.difficulty} set by the GM"
    )
    if action.character.system != CYPHER:
        return base_text
    skill = checks.get_skill_level(game, action.character, check.skill) if check.skill else 0
    easing_steps = {
        Skill.LEVELS[skill].lower(): -skill,
        "for assets": -check.assets,
        "for Effort": -check.effort,
        "for relaxing": -check.eased,
    }
    return ", ".join([base_text, *_format_nonzero_steps(easing_steps)])


@dataclass(frozen=True)
class RollOdds:
    """`target` (the lowest d20 face that succeeds) and the Pool `cost` are set only for a Cypher PC."""

    chance: float
    difficulty: int
    difficulty_breakdown: str
    target: int | None = None
    cost: int | None = None


def build_roll_odds(game: Game, action: CharacterAction, fight: Fight, approach: Check) -> RollOdds:
    """Return the odds of `action` with the Pool, skill, assets and Effort in `approach`."""
    character = action.character
    check = build_action_check(game, action, fight, approach)
    odds = RollOdds(
        checks.compute_success_chance(game, character, check),
        check.difficulty,
        format_difficulty_breakdown(game, action, fight, check),
    )
    if character.system != CYPHER:
        return odds
    eased_difficulty = checks.compute_difficulty(game, character, check)
    cost = checks.compute_effort_cost(game, character, check)
    return replace(odds, difficulty=eased_difficulty, target=3 * eased_difficulty, cost=cost)


def format_action_effect(action: CharacterAction, fight: Fight, *, with_target: bool = True) -> str:
    """Describe what a success at `action` gives in the next exchange."""
    if action.effect == Effect.STRIKE and action.target and not fight.is_exposed(action.target.key):
        return f"no damage, because {action.target} cannot be hurt"
    effect = Effect(action.effect).format_amount(action.amount)
    return f"{effect} for {action.target}" if with_target else effect
