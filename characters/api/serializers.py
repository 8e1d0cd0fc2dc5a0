"""Converts characters to API schemas, omitting what the viewer may not see."""

from campaigns.persistence.game import Game
from characters.api import schemas
from characters.models import CYPHER, Ability, Belonging, Character, Follower, Item, KnownPlan, Skill
from characters.rules.checks import Pool
from characters.services import pools, roster, stock


def serialize_character(game: Game, pc: Character) -> schemas.Character:
    return schemas.Character(
        id=pc.pk,
        name=pc.name,
        system=pc.system,
        concept=pc.concept,
        type=pc.type,
        tier=pc.tier,
        xp=pc.xp,
        shins=pc.shins,
        present=pc.present,
        playable=roster.can_play_character(game, pc),
    )


def serialize_sheet(game: Game, pc: Character) -> schemas.Sheet:
    def serialize_belongings(model: type[Belonging]) -> list[schemas.Belonging]:
        rows = game.list_visible(model, character=pc)
        return [schemas.Belonging(name=row.name, detail=_format_detail(row)) for row in rows]

    states = [pools.get_pool_state(game, pc, pool) for pool in Pool if pc.system == CYPHER]
    return schemas.Sheet(
        **dict(serialize_character(game, pc)),
        effort=pc.effort if pc.system == CYPHER else None,
        pools={
            state.pool: schemas.Pool(left=state.left, maximum=state.maximum, edge=state.edge)
            for state in states
        },
        skills=serialize_belongings(Skill),
        abilities=serialize_belongings(Ability),
        items=serialize_belongings(Item),
        followers=serialize_belongings(Follower),
        plans=serialize_belongings(KnownPlan),
        stock=stock.get_stock(game, pc),
        notes=pc.notes,
    )


def _format_detail(row: Belonging) -> str:
    """Join the belonging's `detail` with its notes, if it is an ability or an item."""
    notes = row.notes if isinstance(row, Ability | Item) else ""
    return " · ".join(filter(None, [row.detail, notes]))
