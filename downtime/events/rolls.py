"""Rolls on the event table: the monthly roll, and the GM's reroll of a draft."""

from campaigns.persistence.game import Game
from communities.models import Community
from communities.services import damage
from communities.services.allegiance import list_fostered_communities
from downtime.catalogue import get_event_kinds
from downtime.events.lifecycle import (
    accept_draft,
    create_draft,
    get_applicability_warning,
    require_draft,
    set_draft_kind,
)
from downtime.events.roll_table import get_roll_table
from downtime.models import Event
from downtime.rules import house_rules
from downtime.rules.events import roll_ranges
from downtime.rules.events.kinds import EventKind


def _get_rolled_kind(
    game: Game, community: Community, face: int, draft: Event | None = None
) -> EventKind | None:
    """Return the kind for the d100 `face`, or None for a table gap or a duplicate shortage."""
    kind = next(
        (get_event_kinds(game)[key] for key in roll_ranges.find_keys_for_face(get_roll_table(game), face)),
        None,
    )
    if kind and kind.stages[0].supply:
        same_kind_events = game.where(Event, community=community, kind=kind.key)
        return None if any(other is not draft for other in same_kind_events) else kind
    return kind


def reroll_draft(game: Game, event: Event) -> int:
    """Roll a new kind for the draft `event`, or remove it on a quiet month. Return the d100 face."""
    require_draft(event)
    face = game.get_next_attempt_dice("Event", "event reroll", event.community.serial).roll(100)
    if kind := _get_rolled_kind(game, event.community, face, event):
        set_draft_kind(game, event, kind)
    else:
        game.remove(event)
    return face


def _is_event_roll_due(game: Game, community: Community) -> bool:
    """Return whether the cadence rule calls for an event this month. It may roll a die."""
    interval = game.get_rule_value(house_rules.CADENCE_N)
    match house_rules.Cadence(game.get_rule_value(house_rules.CADENCE)):
        case house_rules.Cadence.EVERY_N_MONTHS:
            return game.calendar.count_months_before(game.today) % interval == 0
        case house_rules.Cadence.ONE_IN_N:
            dice = game.get_dice(
                f"{community}: an event on a 1", "event chance", community.serial, game.today
            )
            return dice.roll(interval) == 1
        case cadence:
            return cadence is house_rules.Cadence.MONTHLY


def roll_monthly_events(game: Game) -> None:
    """On the first day of a month, roll a draft event for each eligible community."""
    if game.is_forecast or not game.calendar.is_month_start(game.today):
        return
    for community in list_fostered_communities(game):
        if community.is_base or damage.has_ended(game, community) or not _is_event_roll_due(game, community):
            continue
        face = game.get_dice(f"{community}: event", "event", community.serial, game.today).roll(100)
        if (kind := _get_rolled_kind(game, community, face)) is None:
            continue
        event = create_draft(game, community, kind)
        warning = get_applicability_warning(game, event)
        if game.get_rule_value(house_rules.AUTO_ACCEPT) and not warning:
            accept_draft(game, event)
        else:
            text = f"The event roll for {community} is {face}: {kind.name}, as a draft. {warning}"
            game.add_chronicle_entry(text.rstrip(), "dices", secret=True, subjects=[event, community])
