"""Presents what each holder has in stock, and the history of its changes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.persistence.game import Game
from characters.models import StockEntry
from characters.rules.iotum import IOTUM_NAMES, MATERIAL_NAMES, get_iotum
from characters.services import stock
from crafting.rules.material_costs import format_materials
from crafting.services.supplies import StockHolder, may_adjust_stock, may_take_stock


@dataclass(frozen=True)
class Inventory:
    """A holder's stock and the viewer's permissions on it. Each row is (name, level or 0, units)."""

    holder: StockHolder
    rows: list[tuple[str, int, int]]
    may_take: bool
    may_adjust: bool


def build_inventory(game: Game, holder: StockHolder) -> Inventory:
    rows = [
        (MATERIAL_NAMES[key], get_iotum(key, game.get_rule_value).level if key in IOTUM_NAMES else 0, units)
        for key, units in stock.get_stock(game, holder).items()
    ]
    return Inventory(holder, rows, may_take_stock(game, holder), may_adjust_stock(game, holder))


def group_stock_entries(entries: Iterable[StockEntry]) -> list[tuple[StockEntry, str]]:
    """Merge `entries` that share a ledger entry, day, holder, reason and sign, and describe each group."""
    groups: dict[tuple[object, ...], tuple[StockEntry, Counter[str]]] = {}
    for entry in entries:
        key = (entry.entry, entry.day, entry.holder_id, entry.reason, entry.units > 0)
        groups.setdefault(key, (entry, Counter()))[1][entry.material] += abs(entry.units)
    return [
        (entry, format_materials({key: units[key] for key in MATERIAL_NAMES if key in units}))
        for entry, units in groups.values()
    ]
