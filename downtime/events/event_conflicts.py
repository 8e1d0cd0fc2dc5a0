"""Creates the conflict for an event, and applies the conflict's result to the event."""

from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from communities.services import damage
from communities.services.stats import compute_stat_block
from conflicts.models import ALLIES, Conflict, Threat
from conflicts.rules.battle import MAX_RANK, Outcome
from conflicts.rules.force_rank import ForceForm
from conflicts.services import battles, closing, commands
from downtime.catalogue import get_event_kind, get_event_stage
from downtime.events import lifecycle
from downtime.models import Event
from downtime.rules.events.kinds import HORDE, NEIGHBOUR, Resolution


def check_can_fight(game: Game, event: Event) -> None:
    """Raise RuleViolationError unless `event` is open, has a threat and has no conflict."""
    if event.draft or not get_event_kind(game, event).threat:
        raise RuleViolationError(f"{event} brings no fight yet.")
    if event.conflict:
        raise RuleViolationError(f"{event} has its conflict already: {event.conflict}.")


def build_suggested_threat(game: Game, event: Event) -> Threat | None:
    """Return an unsaved threat that matches the community's rank, or None if the enemy is a neighbour."""
    threat = get_event_kind(game, event).threat
    if threat == NEIGHBOUR:
        return None
    level = min(max(compute_stat_block(game, event.community).rank.value, 1), MAX_RANK)
    if threat == HORDE:
        return Threat(name=f"{event} horde"[:MAX_NAME_LENGTH], level=level, secret=True)
    return Threat(name=event.name, form=ForceForm.DISASTER, disaster=threat, level=level, secret=True)


def plan_conflict(game: Game, event: Event, enemy: commands.Subject) -> Conflict:
    """Create a secret conflict between the event's community and `enemy`, and link it."""
    check_can_fight(game, event)
    conflict = Conflict(
        name=f"{event} in {event.community}"[:MAX_NAME_LENGTH], gm_notes=event.gm_notes, secret=True
    )
    event.conflict = commands.create_conflict(game, conflict, [event.community], [enemy])
    return conflict


def apply_conflict_result(game: Game, conflict: Conflict) -> None:
    """Store the result of `conflict` on its events.

    A victory closes an event unless one of its resolutions has effects, which the GM must then choose
    between.
    """
    for event in game.where(Event, conflict=conflict):
        event.conflict_result = closing.format_result(game, conflict, public=False)
        enemies = [
            combatant for combatant in battles.list_combatants(game, conflict) if combatant.side != ALLIES
        ]
        are_enemies_defeated = enemies and all(Outcome(combatant.outcome).is_fall for combatant in enemies)
        is_won = are_enemies_defeated and not damage.has_ended(game, event.community)
        if is_won and not any(resolution.effects for resolution in get_event_stage(game, event).resolutions):
            lifecycle.apply_resolution(game, event, Resolution("The fight is won"))
