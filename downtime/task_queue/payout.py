"""Pays out a finished task, with real dice or in a forecast."""

from dataclasses import replace

from campaigns.models import ChronicleEntry, Tone
from campaigns.persistence.game import Game
from characters.services import checks
from downtime.effects import EffectTarget, apply_effects_and_summarize
from downtime.models import Task
from downtime.rules import effects as fx
from downtime.rules.tasks.general import HELP
from downtime.task_queue.context import GameTaskContext
from downtime.task_queue.costs import get_shared_effects
from downtime.task_queue.delegation import format_worker_name
from downtime.task_queue.help_tasks import list_running_help_tasks


def finish_task(game: Game, task: Task) -> None:
    """Pay out `task`, then reset or remove it and its help tasks."""
    context = GameTaskContext(game, task, due=True)
    # Another payout today may have invalidated this task. Counting a mutation makes the scheduler
    # run, and report that.
    if context.is_selection_missing() or context.get_ineligibility_reason() or context.get_limit_violation():
        task.progress -= 1
        game.mutation_count += 1
        return
    helpers = list_running_help_tasks(game, task)
    succeeded = (_forecast_payout if game.is_forecast else _roll_payout)(context, helpers)
    should_repeat = task.repeat and (context.kind.repeats or not succeeded)
    for row in (task, *helpers):
        row.progress = 0
        row.payout_count += 1
        if not (should_repeat and row.repeat):
            game.remove(row)


def _build_effect_target(context: GameTaskContext) -> EffectTarget:
    game, task = context.game, context.task
    return EffectTarget(
        game,
        context.kind.name,
        context.source,
        task.community,
        context.beneficiary,
        [task.character],
        task,
    )


def _roll_payout(context: GameTaskContext, helpers: list[Task]) -> bool:
    """Roll the task's check, apply its reward or its failure effects, and return whether it succeeded."""
    game, task, kind = context.game, context.task, context.kind
    dice = game.get_next_attempt_dice(
        f"{task.character}: {kind.name}", "task", task.character.serial, kind.key
    )
    check = context.build_check(helped=bool(helpers))
    outcome = checks.attempt_check(game, task.character, check, dice) if check else None
    succeeded = outcome is None or outcome.success
    effects = list(kind.reward(context, dice)) if succeeded else []
    if outcome and (outcome.intrusion or not succeeded):
        effects += (
            kind.failure_effects
            or [fx.Interrupt(f"A natural 1 at {kind.name}: time for a GM intrusion.")] * outcome.intrusion
        )
    roll = f" ({outcome.text})" if outcome else ""
    headline = f"{format_worker_name(game, task)} {'finishes' if succeeded else 'fails at'} {kind.name}{roll}"
    _apply_rewards(context, helpers, effects, headline, Tone.GOOD if succeeded else Tone.BAD)
    return succeeded


def _forecast_payout(context: GameTaskContext, helpers: list[Task]) -> bool:
    """Pay out in a forecast: apply a fixed reward, and report only the odds of one that needs a check.

    Rolled stores count at their minimum, since the date of an ending depends on them.
    """
    game, task, kind = context.game, context.task, context.kind
    headline = f"{format_worker_name(game, task)} finishes {kind.name}"
    if check := context.build_check(helped=bool(helpers)):
        chance = checks.compute_success_chance(game, task.character, check)
        _record_result(context, f"{headline}, with a {chance:.0%} chance of success.")
        return True
    dice = MinimumDice()
    effects = list(kind.reward(context, dice))
    if dice.rolled:
        minimum_report = apply_effects_and_summarize(
            (effect for effect in effects if isinstance(effect, fx.ChangeStores)),
            _build_effect_target(context),
        )
        _record_result(
            context, f"{headline}: at least {minimum_report}." if minimum_report else f"{headline}."
        )
    else:
        _apply_rewards(context, helpers, effects, headline, Tone.PLAIN)
    return True


class MinimumDice:
    """Dice that always show 1, and record whether they were rolled."""

    rolled = False

    def roll(self, sides: int) -> int:
        """Return 1, and set `rolled`."""
        self.rolled = True
        return 1


def _record_result(context: GameTaskContext, text: str, tone: Tone = Tone.PLAIN) -> ChronicleEntry:
    """Add a chronicle entry with `text` about the task, and return it."""
    subjects = context.get_subjects()
    return context.game.add_chronicle_entry(
        text, context.kind.icon, tone=tone, topic="task", subjects=subjects
    )


def _apply_rewards(
    context: GameTaskContext, helpers: list[Task], effects: list[fx.Effect], headline: str, tone: Tone
) -> None:
    """Apply `effects` to the PC and the shared ones to `helpers`, with a chronicle entry for each PC."""
    game, target = context.game, _build_effect_target(context)
    shared = get_shared_effects(effects)
    # Read before the payout, which may itself reach the community's limit.
    violations = {
        helper.character: GameTaskContext(
            game, context.task, helper.character, due=True
        ).get_limit_violation()
        for helper in (helpers if shared else ())
    }
    # Added before the effects are applied, since they may add entries that must follow it.
    line = _record_result(context, f"{headline}.", tone)
    if report := apply_effects_and_summarize(effects, replace(target, line=line)):
        line.text = f"{headline}: {report}."
    for character, violation in violations.items():
        line = game.add_chronicle_entry(
            f"{character} helped.", HELP.icon, tone=tone, topic="task", subjects=[character]
        )
        if violation:
            line.text = f"{character} helped: {violation}"
        elif report := apply_effects_and_summarize(
            shared, replace(target, characters=[character], line=line)
        ):
            line.text = f"{character} helped: {report}."
