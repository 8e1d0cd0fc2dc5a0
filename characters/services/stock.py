"""Adding and removing iotum, parts and materials. A holder is a character or a community."""

from collections.abc import Sequence
from typing import Any

from campaigns.models import GameRow, Row
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Stock, StockEntry
from characters.rules import iotum


def _get_stock_model(holder_model: Any) -> Any:
    """Return the `Stock` subclass whose `holder` refers to `holder_model`."""
    return holder_model.holdings.rel.related_model


def get_stock(game: Game, holder: GameRow) -> dict[str, int]:
    """Return `holder`'s units by material, in the order of the iotum table."""
    units = {row.material: row.units for row in game.where(_get_stock_model(type(holder)), holder=holder)}
    return {material: units[material] for material in iotum.MATERIAL_NAMES if material in units}


def add_stock(
    game: Game, holder: GameRow, material: str, units: int, reason: str, subjects: Sequence[Row | None] = ()
) -> int:
    """Add `units` of `material` to `holder`, and return the units actually added.

    `subjects` are the rows that `reason` names.
    """
    row = game.first(_get_stock_model(type(holder)), holder=holder, material=material)
    return add_stock_to_row(game, row, holder, material, units, reason, subjects)


def add_stock_to_row(
    game: Game,
    row: Stock | None,
    holder: GameRow,
    material: str,
    units: int,
    reason: str,
    subjects: Sequence[Row | None] = (),
) -> int:
    """Like `add_stock`, given `holder`'s existing `row` of `material`, or None if there is none."""
    model, name = _get_stock_model(type(holder)), iotum.get_material_name(material, -units)
    current_units = row.units if row else 0
    if current_units + units < 0:
        raise RuleViolationError(
            f"That takes {-units} {name}, and {holder} has {current_units}.",
            "units",
            code="insufficient_stock",
        )
    # Units above the maximum are discarded, because an exception would abort a whole advance.
    if not (units := min(units, MAX_AMOUNT - current_units)):
        return 0
    row = row or game.add(model(holder=holder, material=material))
    row.units += units
    if not row.units:
        game.remove(row)
    entry = StockEntry(
        holder_id=holder.pk, holder_name=str(holder), material=material, units=units, reason=reason
    )
    entry.secret = any(subject and subject.is_secret for subject in (holder, *subjects))
    game.add(entry, subjects=[holder, *subjects])
    return units


def remove_stock(
    game: Game, holder: GameRow, material: str, units: int, reason: str, subjects: Sequence[Row | None] = ()
) -> None:
    add_stock(game, holder, material, -units, reason, subjects)


def add_salvage(
    game: Game, holder: GameRow, key: str, units: int, reason: str, subjects: Sequence[Row | None] = ()
) -> None:
    """Add `units` of the iotum `key` to `holder`, with the parts that salvaging them yields."""
    for material, amount in include_salvaged_parts(game, [(key, units)]):
        add_stock(game, holder, material, amount, reason, subjects)


def include_salvaged_parts(game: Game, salvaged_iotum: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    """Return the (material, units) pairs plus parts: each unit of iotum yields as many parts as its level."""
    parts = sum(units * iotum.get_iotum(key, game.get_rule_value).level for key, units in salvaged_iotum)
    return [*salvaged_iotum, (iotum.PARTS, parts)] if parts else [*salvaged_iotum]
