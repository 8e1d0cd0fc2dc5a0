"""Reconciles the rank floor and withering after every change."""

from campaigns.persistence.game import Game
from communities.models import Community, Fate, Modifier
from communities.rules.stats import Stat
from communities.services import damage, modifiers, stats
from downtime.events import lifecycle
from downtime.models import Event
from downtime.time import simulation


def reconcile_ranks(game: Game) -> None:
    """Record absorbed losses, make withering final at rank 0, and close an ended community's events."""
    for community in dict.fromkeys(modifier.community for modifier in game.where(Modifier, stat=Stat.RANK)):
        modifiers.update_absorbed_losses(game, community)
    for community in game.where(Community, is_base=False, fate=""):
        if not stats.compute_community_rank(game, community):
            community.fate = Fate.WITHERED
            simulation.record_ending(game, damage.build_terminal_condition(community))
    for event in game.all(Event):
        if event.community.fate in damage.FINAL_FATES:
            if not event.draft:
                text = f"{event} ends with {event.community}."
                game.add_chronicle_entry(
                    text, "x", secret=event.is_secret, topic="event", subjects=[event, event.community]
                )
            lifecycle.close_event(game, event)
