"""The spreadsheet of stock."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, product
from typing import Any, NamedTuple

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from characters.models import Character
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import stock
from communities.models import Community
from communities.services.allegiance import list_fostered_communities
from integrations.importing.merge_conflicts import ConflictResolver, combine_counts
from integrations.importing.results import ImportResult
from integrations.importing.stock import StockUpdater, validate_units
from integrations.importing.text import build_match_key
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import Column, Crosstab
from integrations.spreadsheets.name_index import NameIndex
from integrations.spreadsheets.row_keys import RowKey
from integrations.spreadsheets.sheets.base import ImportReport, RowCells, RowValues, Sheet

STOCK_CHANGE_REASON = "Imported from a spreadsheet"
COMMON_STOCK_ALIASES = ("Common", "Common stock", "Community", "Party", "Shared")
MATERIAL_COLUMNS = tuple(Column(key, name, aliases=(f"{name}s",)) for key, name in MATERIAL_NAMES.items())


class Transfer(NamedTuple):
    """Units that a downloaded row adds elsewhere, because its holder or material was edited."""

    holder: GameRow
    material: str
    units: int


class StockSheet(Sheet):
    key, title, icon, url_name = "stock", "Stock", "gem", "crafting:stock"
    about = (
        "Iotum, parts and materials. A row sets how many units its holder has, and the rest stay. "
        "A table with a column for each holder, or for each material, works too."
    )
    identity_keys = ("holder", "material")
    columns = (
        Column(
            "holder",
            "Holder",
            about="A character or a community.",
            required=True,
            aliases=("Owner", "Character", "Community", "Who"),
        ),
        Column(
            "material",
            "Material",
            cells.build_choice_parser(
                MATERIAL_NAMES, advice="Stock is iotum, plan seeds, parts and materials."
            ),
            "An iotum, plan seeds, parts or materials.",
            required=True,
            aliases=("Iotum", "Item"),
        ),
        Column(
            "units",
            "Units",
            cells.parse_integer,
            "With 0, none are left.",
            True,
            ("Quantity", "Qty", "Amount", "Count"),
        ),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.holders: list[GameRow] = [*game.all(Community), *game.all(Character)]
        self.name_index = NameIndex(self.holders)
        self.stock_updater = StockUpdater(game, STOCK_CHANGE_REASON)
        self.holders_by_id = {str(holder.pk): holder for holder in self.holders}
        self.transfers: list[Transfer] = []
        self.seen_holdings: set[tuple[GameRow, str]] = set()
        holder, material, units = self.columns
        holders = _build_holder_columns(game, self.holders)
        self.full_names = {
            normalize_name(alias): column.title for column in holders for alias in column.aliases
        }
        self.crosstabs = (
            Crosstab(material, holder, units, MATERIAL_COLUMNS, holders),
            Crosstab(holder, material, units, holders, MATERIAL_COLUMNS),
        )

    def export_rows(self) -> Iterator[RowValues]:
        for holder, material in product(self.holders, MATERIAL_NAMES):
            if (holder.pk, material) in self.stock_updater.rows:
                yield self._build_row(holder, material)

    def _build_row(self, holder: GameRow, material: str) -> RowValues:
        """Return the exported values for the stock of `material` that `holder` has."""
        row = self.stock_updater.rows.get((holder.pk, material))
        labels = {"holder": str(holder), "material": MATERIAL_NAMES[material]}
        return labels | {"units": row.units if row else 0, "row_id": f"{holder.pk}-{material}"}

    def _parse_row_id(self, row_id: str) -> tuple[GameRow | None, str]:
        """Return the holder, or None if it does not exist, and the material key of `row_id`."""
        holder_id, _, material = row_id.rpartition("-")
        return self.holders_by_id.get(holder_id), material

    def get_local_row(self, row_id: str) -> RowValues | None:
        """Return the row of `row_id`, with 0 units if the stock has been spent since the download."""
        holder, material = self._parse_row_id(row_id)
        return self._build_row(holder, material) if holder and material in MATERIAL_NAMES else None

    def combine_cells(self, column: Column, base_digest: str | None, local: str, incoming: Any) -> str | None:
        """Return a Units cell that adds both sides' differences from the base, or None."""
        if column.key == "units" and incoming is not None:
            with suppress(ValueError):
                total = combine_counts(int(base_digest or ""), int(local), incoming)
                return None if total is None else str(total)
        return None

    def merge_cells(
        self, row_cells: RowCells, key: RowKey, local_row: RowValues, resolver: ConflictResolver
    ) -> RowCells:
        """Also ask before moving stock whose quantity has changed since the download."""
        merged = super().merge_cells(row_cells, key, local_row, resolver)
        units = local_row["units"]
        destination = [merged[name] for name in self.identity_keys if name in merged]
        # Units gained since the download move only if the user agrees.
        if destination and units and str(units) != key.digests.get("units"):
            label = f"{local_row['holder']} now has {units:,} {local_row['material'].lower()}"
            if not resolver.confirm_incoming(label, "they stay", f"change them to {', '.join(destination)}"):
                return {}
        return merged

    def build_example_rows(self) -> Iterable[RowValues]:
        holder = str(next(iter(self.holders), "Your community"))
        return [{"holder": holder, "material": name, "units": 12} for name in ("Io", "Parts")]

    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Set a holder's quantity, or queue a transfer if the holder or material was edited."""
        source, source_material = self._parse_row_id(row_id)
        if source is None:
            self.require_values(values, "holder", "material", "units")
        holder = self._find_holder(values["holder"]) if "holder" in values or source is None else source
        material = values.get("material", source_material)
        source, source_material = source or holder, source_material or material
        if (source, source_material) in self.seen_holdings:
            raise RuleViolationError("An earlier row has the same holder and material.")
        self.seen_holdings.add((source, source_material))
        result.name, result.secret = f"{holder} · {MATERIAL_NAMES[material]}", holder.is_secret
        units: int = (self._build_row(source, source_material) | values)["units"]
        if (holder, material) == (source, source_material):
            self.stock_updater.set_units(holder, material, units, result)
        elif units or "units" in values:
            validate_units(material, units)
            self.stock_updater.set_units(source, source_material, 0, ImportResult(""))
            self.transfers.append(Transfer(holder, material, units))
            result.changes.append(
                f"Gains {units:,}, in place of {source} · {MATERIAL_NAMES[source_material]}"
            )

    def _find_holder(self, name: str) -> GameRow:
        return self.name_index.require_unique(
            self.full_names.get(normalize_name(name)) or name, "character or community"
        )

    def finish_import(self, report: ImportReport, resolver: ConflictResolver) -> None:
        """Add the transferred units to their new holders and materials."""
        for holder, material, units in self.transfers:
            stock.add_stock(self.game, holder, material, units, STOCK_CHANGE_REASON)


def _build_holder_columns(game: Game, holders: list[GameRow]) -> tuple[Column, ...]:
    """Return a crosstab column for each of `holders`.

    Where it is unambiguous, a PC's first name is an alias, as are `COMMON_STOCK_ALIASES` for a sole fostered
    community.
    """
    aliases_by_name = {pc.name: tuple(pc.name.split()[:1]) for pc in game.all(Character)}
    if len(communities := list_fostered_communities(game)) == 1:
        aliases_by_name[communities[0].name] = COMMON_STOCK_ALIASES
    names = {normalize_name(str(holder)): str(holder) for holder in holders}.values()
    key_counts = Counter(map(build_match_key, chain(names, *aliases_by_name.values())))
    return tuple(
        Column(
            f"of {name}",
            name,
            aliases=tuple(
                alias for alias in aliases_by_name.get(name, ()) if key_counts[build_match_key(alias)] == 1
            ),
        )
        for name in names
    )
