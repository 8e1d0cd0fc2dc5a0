"""Whether the costs among a list of effects can be paid in full."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from campaigns.persistence.game import Game
from characters.models import Character
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import stock
from communities.models import Community
from downtime.rules import effects as fx


class Balance(NamedTuple):
    holder: Character | Community
    singular: str
    plural: str
    available: int


def get_shortfall(
    game: Game, effects: Iterable[fx.Effect], character: Character, community: Community | None
) -> str | None:
    """Return a sentence that names the first cost that `character` or `community` cannot pay."""
    totals = Counter[Balance]()
    for effect in effects:
        if change := _get_balance_change(game, effect, character, community):
            balance, amount = change
            totals[balance] += amount
            if (cost := -totals[balance]) > balance.available:
                noun = balance.singular if cost == 1 else balance.plural
                return f"This costs {cost:,} {noun}, and {balance.holder} has {balance.available:,}."
    return None


def _get_balance_change(
    game: Game, effect: fx.Effect, character: Character, community: Community | None
) -> tuple[Balance, int] | None:
    """Return the balance that `effect` changes and the amount, or None if it changes none."""
    match effect:
        case fx.GainShins(amount):
            return Balance(character, "shin", "shins", character.shins), amount
        case fx.GainXP(amount):
            return Balance(character, "XP", "XP", character.xp), amount
        case fx.GainIotum(key, units):
            name = MATERIAL_NAMES[key].lower()
            return Balance(character, name, name, stock.get_stock(game, character).get(key, 0)), units
        case fx.ChangeStores(supply, days) if community:
            stored_days = getattr(community, f"{supply}_days")
            return Balance(community, f"day of {supply}", f"days of {supply}", stored_days), days
        case fx.ChangePopulation(count) if community:
            return Balance(community, "person", "people", community.population), count
    return None
