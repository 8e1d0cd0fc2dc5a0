"""Restores each group's invariants before a commit and after an eventful day."""

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_list
from morale.models import Group
from morale.rules.roles import COMMUNITY_SIZE
from morale.services import departures
from morale.services.membership import (
    add_morale_chronicle_entry,
    assign_balanced_roles,
    get_player_members,
    get_roster,
    set_group,
)
from morale.services.places import reconcile_population


def reconcile_groups(game: Game) -> None:
    """Update each group's membership, population, roles, check schedule and departures."""
    for group in game.all(Group):
        if group.is_secret:
            _remove_player_members(game, group)
        if group.community:
            reconcile_population(game, group, group.community)
        if group.keeps_balance:
            assign_balanced_roles(game, group)
        _update_community_status(game, group)
        departures.reconcile_departures(game, group)


def _remove_player_members(game: Game, group: Group) -> None:
    """Remove PCs and their apprentices from the secret `group`.

    Forms reject that state, but an undo or enabling the rule set can produce it.
    """
    if members := get_player_members(game, group):
        for person in members:
            set_group(person, None)
        names = format_list(map(str, members))
        text = f"{group} is a secret from the players, so it no longer includes {names}."
        add_morale_chronicle_entry(game, group, text, "eye-off", others=members)


def _update_community_status(game: Game, group: Group) -> None:
    """Start or stop Morale Checks when `group` crosses `COMMUNITY_SIZE` or is abandoned."""
    size = get_roster(game, group).size
    if group.is_abandoned:
        group.check_period_start = None
        group.reset_morale()
        departures.remove_departures(game, group)
    elif size >= COMMUNITY_SIZE and not group.is_community:
        group.check_period_start = game.today
        add_morale_chronicle_entry(
            game, group, f"{group}: {size:,} people make a community, so Morale Checks begin.", "users"
        )
    elif size < COMMUNITY_SIZE and group.is_community and not group.is_dissolving:
        group.check_period_start = None
        group.reset_morale()
        add_morale_chronicle_entry(
            game, group, f"{group}: down to {size}, too few to need Morale Checks.", "users"
        )
