"""The MinimalD6 panels on the dashboards and the character sheet."""

from campaigns.persistence.game import Game
from campaigns.web.panel_registry import BOARD_PANELS, DESK_PANELS, HOME_PANELS, SHEET_PANELS, PanelContext
from characters.models import Character, Item
from characters.services import roster
from minimal_d6.models import MINIMAL_D6, Sheet
from minimal_d6.presenters import fight_tracker
from minimal_d6.rules import rests, rolls
from minimal_d6.rules.build import is_starred, strip_star
from minimal_d6.rules.gear import Armor, Weapon
from minimal_d6.services import fights, health, sheets

FIGHT_TEMPLATE = "minimal_d6/panels/fight.html"
ROLL_BUTTONS = [
    (label, dice, rolls.compute_success_chance(dice))
    for label, dice in (
        ("Disadvantage", rolls.DISADVANTAGE_DICE),
        ("Plain", rolls.NORMAL_DICE),
        ("Advantage", rolls.ADVANTAGE_DICE),
    )
]


@SHEET_PANELS.register_panel(10, "minimal_d6/panels/play.html", rule_set=MINIMAL_D6)
def build_play_panel(game: Game, character: Character) -> PanelContext:
    """Return the context of the sheet's health, roll and rest controls."""
    if (sheet := sheets.find_sheet(game, character)) is None:
        return None
    return {
        "sheet": sheet,
        "health": health.compute_health(game, sheet),
        "rolls": ROLL_BUTTONS,
        "starred": [(name, strip_star(name)) for name in sheet.build.usable_specials if is_starred(name)],
        "ladder": rests.REST_DURATIONS,
        "next_rest": rests.get_next_rest_duration(sheet.rests),
    }


@SHEET_PANELS.register_panel(16, "minimal_d6/panels/build.html", rule_set=MINIMAL_D6)
def build_specials_panel(game: Game, character: Character) -> PanelContext:
    """Return the context of the sheet's specials, drawbacks and equipment."""
    if (sheet := sheets.find_sheet(game, character)) is None:
        return None
    devices = sheets.list_devices(game, sheet)
    return {
        "sheet": sheet,
        "build": sheet.build,
        "inept": sheet.build.find_weapon_drawback(Weapon(sheet.weapon)),
        "clumsy": sheet.build.find_armor_drawback(Armor(sheet.armor)),
        "devices": devices,
        "carried": sum(item.quantity for item in devices if item.kind == Item.Kind.CYPHER),
    }


@HOME_PANELS.register_panel(35, "minimal_d6/panels/mine.html", rule_set=MINIMAL_D6)
def build_own_rolls_panel(game: Game) -> PanelContext:
    """Return the health and roll buttons of the characters that the viewer may play."""
    own_statuses = [
        fight_tracker.build_fighter_status(game, sheet)
        for sheet in game.all(Sheet)
        if roster.can_play_character(game, sheet.character)
    ]
    return {"lines": own_statuses, "rolls": ROLL_BUTTONS} if own_statuses else None


@DESK_PANELS.register_panel(26, FIGHT_TEMPLATE, rule_set=MINIMAL_D6)
@BOARD_PANELS.register_panel(35, FIGHT_TEMPLATE, rule_set=MINIMAL_D6)
def build_fight_panel(game: Game) -> PanelContext:
    return {"tracker": view_model} if (view_model := fight_tracker.build_fight_tracker(game)) else None


@HOME_PANELS.register_panel(8, FIGHT_TEMPLATE, rule_set=MINIMAL_D6)
def build_own_fight_panel(game: Game) -> PanelContext:
    """Return the fight tracker if a character that the viewer may play is in the fight."""
    return build_fight_panel(game) if _is_viewer_fighting(game) else None


@HOME_PANELS.register_panel(48, FIGHT_TEMPLATE, rule_set=MINIMAL_D6)
def build_spectator_fight_panel(game: Game) -> PanelContext:
    """Return the fight tracker if no character that the viewer may play is in the fight."""
    return None if _is_viewer_fighting(game) else build_fight_panel(game)


def _is_viewer_fighting(game: Game) -> bool:
    return any(
        sheet.turn_position and roster.can_play_character(game, sheet.character) for sheet in game.all(Sheet)
    )


@DESK_PANELS.register_panel(65, "minimal_d6/panels/party.html", rule_set=MINIMAL_D6)
@BOARD_PANELS.register_panel(65, "minimal_d6/panels/party.html", rule_set=MINIMAL_D6, aside=True)
def build_party_panel(game: Game) -> PanelContext:
    """Return the health of every MinimalD6 character, or None during a fight."""
    statuses = [fight_tracker.build_fighter_status(game, sheet) for sheet in game.all(Sheet)]
    return None if fights.find_current_fight(game) or not (statuses or game.is_gm) else {"lines": statuses}
