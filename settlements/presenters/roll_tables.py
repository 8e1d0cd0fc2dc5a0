"""The rows of the page that lists the roll tables."""

from typing import NamedTuple

from campaigns.persistence.game import Game
from settlements.rules.roll_tables import TABLE_DESCRIPTIONS, RollTable
from settlements.rules.starter import STARTER_ENTRIES
from settlements.services.roll_tables import get_table_entries


class TableSummary(NamedTuple):
    table: RollTable
    description: str
    entry_count: int
    is_edited: bool


def list_table_summaries(game: Game) -> list[TableSummary]:
    entries_by_table = {table: get_table_entries(game, table) for table in RollTable}
    return [
        TableSummary(table, TABLE_DESCRIPTIONS[table], len(entries), entries is not STARTER_ENTRIES[table])
        for table, entries in entries_by_table.items()
    ]
