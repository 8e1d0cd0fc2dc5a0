"""The GM's commands on a conflict: planning it, starting it, giving orders and resolving exchanges."""

from collections.abc import Iterable
from dataclasses import replace

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from communities.models import Community
from communities.services.damage import has_ended
from conflicts.models import ALLIES, ENEMIES, CharacterAction, Combatant, Conflict, Exchange, Threat
from conflicts.rules import exchange_log
from conflicts.rules.applied_boosts import get_applied_amounts
from conflicts.rules.battle import MAX_EXCHANGES, Battle, Outcome
from conflicts.rules.force_validation import validate_forces, validate_lineup, validate_unique_name
from conflicts.services.battles import (
    build_battle,
    build_fight,
    get_attached_combatants,
    get_successful_actions,
    list_combatants,
    store_fight_state,
)

type Subject = Community | Threat


def get_ineligibility_reason(game: Game, subject: Subject) -> str | None:
    """Return why `subject` cannot join a conflict, or None if it can."""
    if isinstance(subject, Threat):
        return f"{subject} is scattered. Regroup it in the bestiary first." if subject.scattered else None
    if subject.is_base:
        return f"{subject} is still a base, and has no rank to fight with."
    return f"{subject} has fallen, and cannot fight." if has_ended(game, subject) else None


def list_eligible_subjects(game: Game) -> list[Subject]:
    """Return the visible communities and bestiary forces that can join a conflict."""
    subjects: list[Subject] = [*game.list_visible(Community), *game.list_visible(Threat)]
    return [subject for subject in subjects if not get_ineligibility_reason(game, subject)]


def create_conflict(
    game: Game, conflict: Conflict, allies: Iterable[Subject], enemies: Iterable[Subject]
) -> Conflict:
    game.add(conflict)
    for side, subjects in ((ALLIES, allies), (ENEMIES, enemies)):
        for subject in subjects:
            add_combatant(game, conflict, subject, side)
    return conflict


def add_combatant(
    game: Game, conflict: Conflict, subject: Subject, side: int, *, arrives: int = 1, secret: bool = False
) -> Combatant:
    if reason := get_ineligibility_reason(game, subject):
        raise RuleViolationError(reason, "subject")
    if any(combatant.subject is subject for combatant in get_attached_combatants(game, conflict)):
        raise RuleViolationError(f"{subject} is in this conflict already.", "subject")
    subject_field = {"community" if isinstance(subject, Community) else "threat": subject}
    arrives = max(arrives, conflict.next_exchange)
    combatant = game.add(
        Combatant(conflict=conflict, side=side, arrives=arrives, secret=secret, **subject_field)
    )
    forces = build_battle(game, conflict).forces
    validate_unique_name(forces, len(forces) - 1)
    validate_forces(forces)
    return combatant


def validate_conflict_forces(game: Game, conflict: Conflict) -> None:
    validate_forces(build_battle(game, conflict).forces)


def withdraw_combatant(combatant: Combatant) -> str:
    """Mark `combatant` as withdrawn. Its row is kept, because the log refers to it."""
    if combatant.outcome != Outcome.STANDING:
        raise RuleViolationError(f"{combatant} has left the fight already.")
    combatant.outcome, combatant.parting = Outcome.WITHDRAWN, False
    return f"{combatant} leaves the field"


def reveal_combatant(combatant: Combatant) -> None:
    """Make both `combatant` and its community or threat public."""
    combatant.secret = combatant.subject.secret = False


def list_combatants_to_reveal(game: Game, conflict: Conflict) -> list[Combatant]:
    """Return the hidden combatants that an open start reveals. Later arrivals stay hidden."""
    return [
        combatant
        for combatant in list_combatants(game, conflict)
        if combatant.is_hidden and combatant.arrives <= conflict.next_exchange
    ]


def start_conflict(game: Game, conflict: Conflict, *, openly: bool) -> str:
    """Start `conflict`. With `openly`, also reveal it and the forces present at the start."""
    if conflict.under_way:
        raise RuleViolationError(f"{conflict} has started already.")
    validate_lineup(build_battle(game, conflict).forces)
    for combatant in list_combatants(game, conflict):
        if reason := get_ineligibility_reason(game, combatant.subject):
            raise RuleViolationError(reason)
    conflict.under_way = True
    if openly:
        conflict.secret = False
        for combatant in list_combatants_to_reveal(game, conflict):
            reveal_combatant(combatant)
    game.add_chronicle_entry(
        f"{conflict} begins.",
        "swords",
        tone=Tone.BAD,
        secret=conflict.secret,
        topic="conflict",
        subjects=[conflict],
    )
    return f"Started {conflict}"


def validate_next_exchange(conflict: Conflict, exchange: int) -> None:
    """Raise unless `exchange` is the next one, so that a repeated or stale request changes nothing."""
    if not conflict.under_way:
        raise RuleViolationError(f"{conflict} has not started.")
    if exchange != conflict.next_exchange:
        raise RuleViolationError(
            f"That was meant for exchange {exchange}, and exchange {conflict.next_exchange} is next."
        )


def resolve_exchange(game: Game, conflict: Conflict, exchange: int) -> str:
    """Play `exchange`, store its record and damage, and return a summary."""
    validate_next_exchange(conflict, exchange)
    fight = build_fight(game, conflict)
    if fight.is_over:
        raise RuleViolationError(f"{conflict} is decided. All that is left is to close it.")
    if exchange >= MAX_EXCHANGES:
        raise RuleViolationError(
            f"A conflict cannot reach {MAX_EXCHANGES:,} exchanges. Call it a stalemate and close it."
        )
    _record_applied_amounts(get_successful_actions(game, conflict), fight.start)
    game.add(
        Exchange(
            conflict=conflict,
            entry=game.campaign.revision + 1,
            record=exchange_log.play_and_record_exchange(fight),
        )
    )
    store_fight_state(game, conflict, fight)
    for combatant in list_combatants(game, conflict):
        combatant.shares = {}
    for action in game.where(
        CharacterAction, conflict=conflict, exchange=exchange, task=CharacterAction.SITS_OUT
    ):
        game.remove(action)
    return f"Resolved exchange {exchange} of {conflict}"


def _record_applied_amounts(actions: list[CharacterAction], battle: Battle) -> None:
    """Store on each of `actions` how much of its boost takes effect in the next exchange."""
    boosts = [action.boost for action in actions if action.boost]
    # `build_battle` lists the actions' boosts last.
    baseline = replace(battle, boosts=battle.boosts[: len(battle.boosts) - len(boosts)])
    for action, amount in zip(actions, get_applied_amounts(baseline, boosts), strict=True):
        action.applied_amount = amount


def order_retreat(game: Game, combatant: Combatant, exchange: int) -> str:
    """Withdraw `combatant` at once if its traits allow it, and otherwise after a parting exchange."""
    conflict = combatant.conflict
    validate_next_exchange(conflict, exchange)
    if combatant.outcome != Outcome.STANDING or combatant.parting or combatant.arrives > exchange:
        raise RuleViolationError(f"{combatant} is not fighting, so it cannot retreat.")
    combatant.retreat_after = conflict.played
    validate_conflict_forces(game, conflict)
    fight = build_fight(game, conflict)
    fight.start_due_retreats()
    store_fight_state(game, conflict, fight)
    if combatant.outcome == Outcome.STANDING and not combatant.parting:
        raise RuleViolationError(f"{combatant} has no enemy to retreat from yet.")
    return f"{combatant} retreats in exchange {exchange}" if combatant.parting else f"{combatant} slips away"


def set_damage_shares(game: Game, combatant: Combatant, exchange: int, shares: dict[str, int]) -> str:
    """Store the GM's allocation of the damage of `combatant` to targets, for one exchange."""
    validate_next_exchange(combatant.conflict, exchange)
    damage = build_fight(game, combatant.conflict).fighters[combatant.key].compute_damage(exchange)
    if (total := sum(shares.values())) > damage:
        raise RuleViolationError(f"That shares out {total} damage, and {combatant} deals {damage}.")
    combatant.shares = {key: share for key, share in shares.items() if share}
    return f"Shared out the damage of {combatant}"


def get_advance_blocker(game: Game) -> str | None:
    """Return why time cannot advance while a conflict is under way, or None if none is."""
    conflicts = game.where(Conflict, under_way=True)
    if not conflicts:
        return None
    names = format_list(conflict.name for conflict in conflicts if not conflict.secret)
    return f"Time waits for {names or 'a conflict'} to be closed."
