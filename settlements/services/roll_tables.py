"""A campaign's roll tables. A table with no `TableEntry` rows uses the starter entries."""

from collections.abc import Collection, Iterable, Sequence

from campaigns.persistence.game import Game
from campaigns.rules.dice import Dice
from campaigns.rules.exceptions import RuleViolationError
from settlements.models import ENTRY_LENGTH, TableEntry
from settlements.rules.roll_tables import RollTable, draw_unused_entry
from settlements.rules.starter import STARTER_ENTRIES

MAX_ENTRIES = 200


def get_table_entries(game: Game, table: RollTable) -> Sequence[str]:
    return [entry.text for entry in game.where(TableEntry, table=table)] or STARTER_ENTRIES[table]


def roll_table_entry(game: Game, table: RollTable, dice: Dice, used_entries: Collection[str] = ()) -> str:
    return draw_unused_entry(get_table_entries(game, table), dice, used_entries)


def replace_table_entries(game: Game, table: RollTable, lines: Iterable[str]) -> None:
    """Replace the entries of `table` with `lines`. With no lines, it reverts to the starter entries."""
    texts = [text for line in lines if (text := " ".join(line.split()))]
    if len(texts) > MAX_ENTRIES:
        raise RuleViolationError(
            f"A table holds up to {MAX_ENTRIES} entries, and this has {len(texts):,}.", "entries"
        )
    for number, text in enumerate(texts, start=1):
        if len(text) > ENTRY_LENGTH:
            raise RuleViolationError(
                f"Entry {number} has {len(text):,} characters. The limit is {ENTRY_LENGTH}.", "entries"
            )
    if texts == list(get_table_entries(game, table)):
        return
    for entry in game.where(TableEntry, table=table):
        game.remove(entry)
    for text in texts:
        game.add(TableEntry(table=table.value, text=text))
