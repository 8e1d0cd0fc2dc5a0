"""Validation and assignment of imported stock levels."""

from campaigns.models import GameRow
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Holding
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import stock
from communities.models import CommonHolding
from integrations.importing.results import ImportResult
from integrations.importing.text import build_match_key

MATERIALS_BY_MATCH_KEY = {
    build_match_key(name) + plural: key for key, name in MATERIAL_NAMES.items() for plural in ("s", "")
}


def validate_units(material: str, units: int) -> None:
    """Raise `RuleViolationError` unless the quantity `units` is from 0 to `MAX_AMOUNT`."""
    if not 0 <= units <= MAX_AMOUNT:
        raise RuleViolationError(
            f"{MATERIAL_NAMES[material]} has {units:,} units, and must have from 0 to {MAX_AMOUNT:,}."
        )


class StockUpdater:
    """Sets stock levels from an index that is built once. Set each holder's material at most once."""

    def __init__(self, game: Game, reason: str) -> None:
        self.game, self.reason = game, reason
        rows: list[Holding | CommonHolding] = [*game.all(Holding), *game.all(CommonHolding)]
        self.rows = {(row.holder_id, row.material): row for row in rows}

    def set_units(self, holder: GameRow, material: str, units: int, result: ImportResult) -> None:
        """Set the quantity of `material` that `holder` has, and record the change in `result`."""
        name, row = MATERIAL_NAMES[material], self.rows.get((holder.pk, material))
        validate_units(material, units)
        current_units = row.units if row else 0
        result.record_change(name, current_units, units)
        stock.add_stock_to_row(self.game, row, holder, material, units - current_units, self.reason)
