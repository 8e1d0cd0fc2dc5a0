"""Explains how the difficulty of a task's check is computed."""

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_signed
from characters.models import CYPHER
from characters.rules import types
from characters.rules.checks import compute_final_difficulty, compute_success_chance
from characters.services import checks
from downtime.models import Task
from downtime.task_queue.context import GameTaskContext

SKILL_LEVEL_NAMES = {
    types.INABILITY: "an inability",
    types.TRAINED: "training",
    types.SPECIALIZED: "specialization",
}


def format_difficulty_breakdown(game: Game, task: Task) -> str:
    """Explain the difficulty of an unqueued `task`, without help.

    Omit secret modifiers unless `game.is_gm`.
    """
    if (check := GameTaskContext(game, task).build_check(public=not game.is_gm)) is None:
        return ""
    pc = task.character
    # Other systems turn a skill into dice, not steps.
    skill = checks.get_skill_level(game, pc, check.skill) if check.skill and pc.system == CYPHER else 0
    steps = [f"{format_signed(-skill)} for {SKILL_LEVEL_NAMES[skill]} in {check.skill}"] if skill else []
    if check.eased:
        steps.append(f"{format_signed(-check.eased)} for the mood in {task.community}")
    final = compute_final_difficulty(check, skill, game.get_rule_value)
    total = ", ".join([f"Difficulty {check.difficulty}", *steps]) + (f", makes {final}" if steps else "")
    if pc.system != CYPHER:
        return (
            f"{total}. That, {pc}'s {check.pool.capitalize()} and any skill or load set the number of dice."
        )
    if not final:
        return f"{total}: no roll is needed."
    suffix = "" if compute_success_chance(final) else ", which cannot be rolled"
    return f"{total}: it takes {3 * final} or more on a d20{suffix}."
