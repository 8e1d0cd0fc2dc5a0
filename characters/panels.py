"""Panels of the home page and the character sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.web.panel_registry import HOME_PANELS, SHEET_PANELS, PanelContext
from characters.forms import BELONGING_FORMS
from characters.models import CYPHER, Character, CheckRoll, PoolModifier
from characters.rules.checks import RECOVERY_TIMES, Pool
from characters.services import pools, roster

# Each provider returns state labels, such as "Major damage", by the belonging's primary key.
BELONGING_STATE_PROVIDERS = Registry[Callable[[Game], dict[UUID, str]]]()


@HOME_PANELS.register_panel(5, "characters/panels/own_characters.html")
def build_no_character_panel(game: Game) -> PanelContext:
    """Prompt a member who has no character to create one."""
    creators = roster.CHARACTER_CREATORS.list_enabled(game) if game.is_rule_set_enabled(DESTINY) else []
    return None if roster.list_own_characters(game) else {"creators": creators}


@HOME_PANELS.register_panel(40, "characters/panels/sheets.html", aside=True)
def build_own_characters_panel(game: Game) -> PanelContext:
    return {"characters": characters} if (characters := roster.list_own_characters(game)) else None


@SHEET_PANELS.register_panel(10, "characters/panels/pools.html", rule_set=DESTINY)
def build_pools_panel(game: Game, character: Character) -> PanelContext:
    if character.system != CYPHER:
        return None
    return {
        "pools": [pools.get_pool_state(game, character, pool) for pool in Pool],
        "boons": game.where(PoolModifier, character=character),
        "is_impaired": pools.is_impaired(game, character),
        "next_rest": RECOVERY_TIMES[character.recoveries],
    }


@SHEET_PANELS.register_panel(15, "characters/panels/rolls.html")
def build_latest_rolls_panel(game: Game, character: Character) -> PanelContext:
    rolls = list(game.query_history(CheckRoll).filter(character_id=character.pk)[:4])
    return {"rolls": rolls} if rolls else None


@dataclass(frozen=True)
class BelongingsPanel:
    """The sheet's list of one kind of belonging. `part` is a key of `BELONGING_FORMS`."""

    order: int
    part: str
    heading: str
    icon: str
    rule_set: str = DESTINY
    is_cypher_only: bool = False


def build_belongings_panel(panel: BelongingsPanel, game: Game, character: Character) -> PanelContext:
    """Return the sheet's list of one kind of belonging, each with its state label."""
    if panel.is_cypher_only and character.system != CYPHER:
        return None
    rows = game.where(BELONGING_FORMS[panel.part]._meta.model, character=character)
    states = {
        key: state
        for get_states in BELONGING_STATE_PROVIDERS.list_enabled(game)
        for key, state in get_states(game).items()
    }
    return {
        "part": panel.part,
        "heading": panel.heading,
        "symbol": panel.icon,
        "rows": [(row, states.get(row.pk)) for row in rows],
    }


for panel in (
    BelongingsPanel(60, "skills", "Skills", "graduation-cap", is_cypher_only=True),
    BelongingsPanel(61, "abilities", "Abilities", "sparkles", is_cypher_only=True),
    BelongingsPanel(62, "items", "Carried", "package", rule_set=""),
    BelongingsPanel(63, "followers", "Followers", "users"),
    BelongingsPanel(64, "plans", "Plans known", "lightbulb"),
):
    SHEET_PANELS.register_panel(
        panel.order, "characters/panels/belongings.html", rule_set=panel.rule_set, aside=True
    )(partial(build_belongings_panel, panel))


@SHEET_PANELS.register_panel(90, "characters/panels/notes.html")
def build_notes_panel(game: Game, character: Character) -> PanelContext:
    return {} if character.notes or (game.is_gm and character.gm_notes) else None
