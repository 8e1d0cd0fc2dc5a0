"""Keeps a group consistent with its linked community, with which it shares a name, population and fate."""

from campaigns.persistence.game import Game
from communities.models import Community
from communities.models.community import MAX_POPULATION
from communities.services.places import PlaceExtension
from morale.models import Group
from morale.rules import departures
from morale.services.membership import get_roster, remove_unnamed_members, validate_secrecy


class GroupExtension(PlaceExtension):
    def count_named_npcs(self, game: Game, community: Community) -> int:
        return sum(len(get_roster(game, group).npcs) for group in game.where(Group, community=community))

    def validate_secrecy(self, game: Game, community: Community) -> None:
        """Raise if the group linked to `community` contains a PC or an apprentice."""
        for group in game.where(Group, community=community):
            validate_secrecy(game, group)

    def get_pending_fate(self, game: Game, community: Community) -> str:
        """Return "Dissolving" if the visible group linked to `community` is dissolving, or ""."""
        groups = game.list_visible(Group, community=community)
        return "Dissolving" if any(group.is_dissolving for group in groups) else ""


def reconcile_population(game: Game, group: Group, community: Community) -> None:
    """Apply the group's change in NPC count to the population, then adjust the unnamed to match it."""
    people = get_roster(game, group)
    if group.reconciled_npc_count is None:
        population = max(community.population, people.npc_count)
    else:
        population = community.population + people.npc_count - group.reconciled_npc_count
    community.population = min(MAX_POPULATION, max(len(people.npcs), population))
    if (newcomers := community.population - people.npc_count) > 0:
        group.founder += newcomers
    elif newcomers < 0:
        remove_unnamed_members(group, departures.select_leavers(-newcomers, [], group.crowd).unnamed)
    group.reconciled_npc_count = people.npc_count


def detach_group(group: Group, community: Community) -> None:
    """Make `group` independent of `community`, without revealing a secret or restoring lost people."""
    group.secret, group.reconciled_npc_count = group.secret or community.secret, None
    if community.is_population_former:
        remove_unnamed_members(group, group.crowd)
