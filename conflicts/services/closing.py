"""Closing a conflict and writing its report."""

from collections.abc import Callable

from campaigns.models import Row, Tone
from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from communities.models import Community
from communities.services.damage import set_pools
from conflicts.models import ALLIES, CharacterAction, Combatant, Conflict, Exchange, Report
from conflicts.rules.battle import Outcome
from conflicts.rules.fight import Fight
from conflicts.services import conflict_log
from conflicts.services.battles import (
    build_fight,
    get_attached_combatants,
    is_halted,
    list_combatants,
    store_fight_state,
)

# Called as a conflict closes, before its combatants and their outcomes are removed.
CONFLICT_CLOSED_HOOKS = Registry[Callable[[Game, Conflict], None]]()


def get_simultaneous_defeats(game: Game, conflict: Conflict, fight: Fight) -> dict[int, list[Combatant]]:
    """Return the last forces by side if all sides fell in one exchange, and otherwise an empty dict."""
    exchanges = game.where(Exchange, conflict=conflict)
    if fight.sides_left or not exchanges:
        return {}
    fallen: dict[int, list[Combatant]] = {}
    for combatant in get_attached_combatants(game, conflict):
        if combatant.key in exchanges[-1].record["outcomes"] and Outcome(combatant.outcome).is_fall:
            fallen.setdefault(combatant.side, []).append(combatant)
    return fallen if len(fallen) > 1 else {}


def _revert_defeat(game: Game, combatant: Combatant, fight: Fight) -> None:
    """Make `combatant` the winner of a tie: it is standing, with 1 in each pool that was empty."""
    fighter, subject = fight.fighters[combatant.key], combatant.subject
    combatant.outcome = Outcome.STANDING
    del game.where(Exchange, conflict=combatant.conflict)[-1].record["outcomes"][combatant.key]
    if isinstance(subject, Community):
        set_pools(game, subject, max(1, fighter.health), max(1, fighter.infrastructure))
    else:
        subject.scattered, subject.health_lost = False, fighter.full_health - 1


def _format_outcome(combatant: Combatant) -> str:
    outcome = Outcome(combatant.outcome)
    return "was removed" if combatant.is_detached and outcome is Outcome.STANDING else outcome.past_tense


def _get_public_subjects(game: Game, conflict: Conflict) -> list[Row]:
    """Return the rows that the public result names."""
    attached = get_attached_combatants(game, conflict)
    return [conflict, *(combatant.subject for combatant in attached if not combatant.is_hidden)]


def format_result(game: Game, conflict: Conflict, *, public: bool) -> str:
    """Format the conflict's duration and each force's outcome. With `public`, omit hidden forces."""
    force_names = conflict_log.get_force_names(game, conflict, public=public)
    outcomes_text = format_list(
        f"{combatant} {_format_outcome(combatant)}"
        for combatant in list_combatants(game, conflict)
        if combatant.key in force_names and (combatant.has_fought or not conflict.played)
    )
    duration_text = (
        f"{format_count(conflict.played, 'exchange')} ({conflict.format_duration(conflict.played)})"
    )
    return f"After {duration_text}, {outcomes_text or 'it ended'}."


def close_conflict(game: Game, conflict: Conflict, *, last_standing: int | None = None) -> Report:
    """Replace `conflict` with its report, even if it is undecided.

    `last_standing` is the side that wins a tie.
    """
    if not conflict.under_way:
        raise RuleViolationError(f"{conflict} has not started.")
    fight = build_fight(game, conflict)
    store_fight_state(game, conflict, fight)
    if last_standing is not None:
        if not (tie_winners := get_simultaneous_defeats(game, conflict, fight).get(last_standing)):
            raise RuleViolationError("That side did not fall together with the last of its enemies.")
        for combatant in tie_winners:
            _revert_defeat(game, combatant, fight)
    subjects = _get_public_subjects(game, conflict)
    report = game.add(
        Report(
            conflict_id=conflict.pk,
            name=conflict.name,
            secret=conflict.secret,
            result=format_result(game, conflict, public=True),
            log=conflict_log.build_conflict_log(game, conflict, public=True, is_closing=True),
            gm_result=format_result(game, conflict, public=False),
            gm_log=conflict_log.build_conflict_log(game, conflict, public=False, is_closing=True),
        ),
        subjects=[
            *subjects,
            *(action.character for action in game.where(CharacterAction, conflict=conflict)),
        ],
    )
    allies = [
        combatant
        for combatant in game.where(Combatant, conflict=conflict, side=ALLIES)
        if not combatant.is_hidden
    ]
    tone = Tone.BAD if any(Outcome(combatant.outcome).is_fall for combatant in allies) else Tone.GOOD
    if is_halted(game, conflict, fight):
        tone = Tone.PLAIN
    game.add_chronicle_entry(
        f"{conflict} is over. {report.result}",
        "swords",
        tone=tone,
        secret=conflict.secret,
        topic="conflict",
        subjects=subjects,
    )
    for hook in CONFLICT_CLOSED_HOOKS.list_enabled(game):
        hook(game, conflict)
    game.remove(conflict)
    return report
