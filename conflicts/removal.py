"""What happens to conflicts and hordes when a row that they depend on is removed."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler, remove_row
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from characters.models import Character
from communities.models import Community
from conflicts.models import (
    CharacterAction,
    Combatant,
    CombatantModifier,
    Exchange,
    Leader,
    OwnDisaster,
    OwnTrait,
    Threat,
)
from conflicts.rules.battle import Outcome
from conflicts.services import battles, conflict_log

UNLISTED_MODELS.update((Combatant, CharacterAction, Exchange, Leader))


def remove_subject_from_conflicts(game: Game, subject: Community | Threat) -> Iterator[str]:
    """Detach `subject` from running conflicts, and yield a message for each of its conflicts."""
    field_name = "community" if isinstance(subject, Community) else "threat"
    for combatant in game.where(Combatant, **{field_name: subject}):
        if combatant.conflict.under_way:
            yield from _detach_combatant(game, combatant)
        else:
            yield f"{subject} is taken out of the plan for {combatant.conflict}."


def _detach_combatant(game: Game, combatant: Combatant) -> Iterator[str]:
    """Keep the row under its last name, so that the exchanges that refer to its key stay readable."""
    conflict, subject = combatant.conflict, combatant.subject
    was_over = battles.build_fight(game, conflict).is_over
    combatant.former_name, combatant.secret = subject.name, combatant.is_hidden
    combatant.community = combatant.threat = None
    for field_name in ("target", "guards", "reports_to"):
        for other in game.where(Combatant, **{field_name: combatant}):
            setattr(other, field_name, None)
    unrolled_actions = game.where(CharacterAction, target=combatant, exchange=conflict.next_exchange, roll="")
    for row in (*game.where(CombatantModifier, combatant=combatant), *unrolled_actions):
        yield from remove_row(game, row)
    text = f"{subject} is removed from {conflict}, and stays in its account."
    if combatant.outcome == Outcome.STANDING and not was_over and battles.build_fight(game, conflict).is_over:
        text += " With one side left it halts undecided, until the GM adds a force or closes it."
    game.add_chronicle_entry(
        text, "swords", secret=combatant.is_secret, topic="conflict", subjects=[conflict, subject]
    )
    yield text


@register_removal_handler(Character)
def archive_character_actions(game: Game, character: Character) -> Iterator[str]:
    """Copy the log lines of the character's actions into their exchanges, because the actions cascade."""
    for action in game.where(CharacterAction, character=character):
        exchanges = game.where(Exchange, conflict=action.conflict)
        if action.exchange <= len(exchanges):
            exchange = exchanges[action.exchange - 1]
            exchange.archived_actions = [
                *exchange.archived_actions,
                *conflict_log.build_action_records([action]),
            ]
            yield f"What {character} did in {action.conflict} stays in its account."


@register_removal_handler(CharacterAction)
def describe_action_removal(game: Game, action: CharacterAction) -> Iterator[str]:
    if action.exchange > action.conflict.played:
        yield f"{action.character}'s move in exchange {action.exchange} of {action.conflict} is cancelled."


@register_removal_handler(Leader)
def describe_leader_removal(game: Game, leader: Leader) -> Iterator[str]:
    yield f"{leader.character} no longer leads {leader.threat}."


def validate_entry_unused(game: Game, row: OwnTrait | OwnDisaster) -> None:
    """Refuse to remove a custom trait or disaster that a force uses."""
    threat_names = [
        threat.name
        for threat in game.all(Threat)
        if row.key in (threat.traits if isinstance(row, OwnTrait) else [threat.disaster])
    ]
    if threat_names:
        raise RuleViolationError(f"{row} cannot be removed while it is used by {format_list(threat_names)}.")


register_removal_handler(Community)(remove_subject_from_conflicts)
register_removal_handler(Threat)(remove_subject_from_conflicts)
register_removal_handler(OwnTrait)(validate_entry_unused)
register_removal_handler(OwnDisaster)(validate_entry_unused)
