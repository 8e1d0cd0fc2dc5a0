"""Builds the GM's warning about the communities and groups that would end tomorrow."""

from dataclasses import dataclass

from campaigns.persistence.game import Game
from communities.models import Community
from communities.services import damage
from downtime.catalogue import get_event_stage
from downtime.models import Event
from downtime.rules.events.kinds import Stage
from downtime.time import simulation
from downtime.time.forecast import get_forecast
from morale.models import Group


@dataclass(frozen=True)
class ImminentEndings:
    """`causes` are the events that end a community. `communities` are those that end with no such event."""

    text: str
    causes: list[tuple[Event, Stage]]
    communities: list[Community]
    groups: list[Group]


def predict_imminent_endings(game: Game) -> ImminentEndings | None:
    """Return what would end tomorrow, or None. It rolls the real dice, so show the result only to a GM."""
    future, tomorrow = Game(game.campaign, game.member, is_gm=True), game.today + 1
    if not (endings := simulation.run_days(future, tomorrow, stop_from=tomorrow)):
        return None
    ended_keys = {community.pk for community in future.all(Community) if damage.has_ended(future, community)}
    ending_communities = [
        c for c in game.all(Community) if c.pk in ended_keys and not damage.has_ended(game, c)
    ]
    open_events = (
        event
        for community in ending_communities
        for event in game.where(Event, community=community, draft=False)
    )
    causes = [
        (event, get_event_stage(game, event)) for event in open_events if _is_cause_of_ending(game, event)
    ]
    explained_communities = {event.community for event, _ in causes}
    dissolving_keys = {group.pk for group in future.all(Group) if group.is_dissolving}
    groups = [group for group in game.all(Group) if group.pk in dissolving_keys and not group.is_dissolving]
    return ImminentEndings(
        simulation.format_ending_warning(endings),
        causes,
        [c for c in ending_communities if c not in explained_communities],
        groups,
    )


def _is_cause_of_ending(game: Game, event: Event) -> bool:
    """Return whether `event` has a fatal timer that has struck already or strikes tomorrow."""
    strikes_tomorrow = get_forecast(game).get_strike_day(event) == game.today + 1
    return get_event_stage(game, event).is_fatal and bool(event.strikes or strikes_tomorrow)
