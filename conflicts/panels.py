"""The conflict panels on the dashboards and the character sheet."""

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.panel_registry import BOARD_PANELS, DESK_PANELS, HOME_PANELS, SHEET_PANELS, PanelContext
from characters.models import Character
from characters.services import roster
from communities.models import Community
from communities.panels import BOARD_COMMUNITY_PROVIDERS
from conflicts.models import Combatant, Conflict
from conflicts.presenters.conflict import ConflictViewModel
from conflicts.services import hordes


def _build_conflicts_context(game: Game, *, under_way: bool) -> PanelContext:
    view_models = [
        ConflictViewModel(game, conflict) for conflict in game.list_visible(Conflict, under_way=under_way)
    ]
    return {"conflict_views": view_models} if view_models else None


@BOARD_PANELS.register_panel(5, "conflicts/panels/board.html", rule_set=DESTINY)
@HOME_PANELS.register_panel(5, "conflicts/panels/home.html", rule_set=DESTINY)
@DESK_PANELS.register_panel(12, "conflicts/panels/summaries.html", rule_set=DESTINY)
def build_running_conflicts_panel(game: Game) -> PanelContext:
    return _build_conflicts_context(game, under_way=True)


def _get_communities_in_conflict(game: Game) -> set[Community]:
    return {row.community for row in game.list_visible(Combatant) if row.community and row.conflict.under_way}


BOARD_COMMUNITY_PROVIDERS.add(_get_communities_in_conflict, rule_set=DESTINY)


@BOARD_PANELS.register_panel(45, "conflicts/panels/board.html", rule_set=DESTINY, aside=True)
@HOME_PANELS.register_panel(45, "conflicts/panels/summaries.html", rule_set=DESTINY)
@DESK_PANELS.register_panel(35, "conflicts/panels/summaries.html", rule_set=DESTINY)
def build_planned_conflicts_panel(game: Game) -> PanelContext:
    return _build_conflicts_context(game, under_way=False)


@SHEET_PANELS.register_panel(41, "conflicts/panels/leading.html", rule_set=DESTINY)
def build_led_horde_panel(game: Game, character: Character) -> PanelContext:
    """Return the horde that `character` leads, and others that the viewer may choose."""
    led_horde, may_choose = hordes.find_led_horde(game, character), roster.can_play_character(game, character)
    other_hordes = [
        horde for horde in hordes.list_allied_hordes(game) if horde is not led_horde and may_choose
    ]
    return (
        {"led": led_horde, "others": other_hordes, "may_choose": may_choose}
        if led_horde or other_hordes
        else None
    )
