"""Morale panels for the board, the GM's desk, the home page, sheets and community pages."""

from campaigns.persistence.game import Game
from campaigns.web.panel_registry import (
    BOARD_PANELS,
    COMMUNITY_PANELS,
    DESK_PANELS,
    HOME_PANELS,
    SHEET_PANELS,
    PanelContext,
)
from characters.models import Character
from communities.models import Community
from morale import RULE_SET
from morale.models import Group, Person
from morale.presenters.groups import GroupOverview, list_departure_summaries, list_group_overviews
from morale.presenters.people import PersonProfile
from morale.services.membership import may_control_person


@DESK_PANELS.register_panel(15, "morale/panels/departures.html", rule_set=RULE_SET)
def build_departures_panel(game: Game) -> PanelContext:
    """Return the pending departures that a GM has to accept or stop."""
    pending = list_departure_summaries(game)
    return {"drafts": pending} if pending else None


@DESK_PANELS.register_panel(50, "morale/panels/groups.html", rule_set=RULE_SET, aside=True)
def build_desk_groups_panel(game: Game) -> PanelContext:
    return {"overviews": list_group_overviews(game), "links": True}


@HOME_PANELS.register_panel(55, "morale/panels/groups.html", rule_set=RULE_SET, aside=True)
def build_home_groups_panel(game: Game) -> PanelContext:
    group_overviews = list_group_overviews(game)
    return {"overviews": group_overviews, "links": True} if group_overviews else None


@BOARD_PANELS.register_panel(35, "morale/panels/groups.html", rule_set=RULE_SET, aside=True)
def build_board_groups_panel(game: Game) -> PanelContext:
    group_overviews = list_group_overviews(game)
    return {"overviews": group_overviews} if group_overviews else None


@COMMUNITY_PANELS.register_panel(50, "morale/panels/groups.html", rule_set=RULE_SET, aside=True)
def build_community_morale_panel(game: Game, community: Community) -> PanelContext:
    groups = game.list_visible(Group, community=community)
    return {"overviews": [GroupOverview(game, group) for group in groups], "links": True} if groups else None


@HOME_PANELS.register_panel(45, "morale/panels/following.html", rule_set=RULE_SET)
def build_following_panel(game: Game) -> PanelContext:
    """Return the profiles of the PCs that the viewer controls, with their apprentices."""
    profiles = [
        PersonProfile(game, person)
        for person in game.list_visible(Person)
        if person.is_pc and may_control_person(game, person)
    ]
    return {"profiles": profiles} if profiles else None


@SHEET_PANELS.register_panel(60, "morale/panels/sheet.html", rule_set=RULE_SET)
def build_sheet_panel(game: Game, character: Character) -> PanelContext:
    """Return the morale profile of `character` for the character sheet."""
    person = game.first(Person, character=character)
    return {"person": person, "profile": PersonProfile(game, person)} if person else None
