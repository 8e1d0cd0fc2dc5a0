"""The spreadsheet of the settlement roll tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from downtime.rules.events import roll_ranges
from integrations.importing.merge_conflicts import ConflictResolver
from integrations.importing.results import ImportResult
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import ROLL_ALIASES, Column
from integrations.spreadsheets.row_keys import RowKey, compute_digest
from integrations.spreadsheets.sheets.base import ImportReport, RowCells, RowValues, Sheet
from settlements.models import ENTRY_LENGTH, SETTLEMENTS
from settlements.rules.roll_tables import RollTable
from settlements.services import roll_tables


class TableEntry(NamedTuple):
    text: str
    roll_range: roll_ranges.RollRange | None
    result: ImportResult


class SettlementTableSheet(Sheet):
    key, title, icon, url_name = "settlement-tables", "Settlement tables", "dices", "settlements:tables"
    rule_set = SETTLEMENTS
    identity_keys = ("table", "entry")
    about = "Ventures, sights, troubles and the rest. Each table that the file names is replaced whole."
    columns = (
        Column(
            "table",
            "Table",
            cells.build_choice_parser({table.value: table.label for table in RollTable}),
            f"{format_list((table.label for table in RollTable), 'or')}.",
            required=True,
        ),
        Column(
            "roll",
            "Roll",
            cells.parse_roll_range,
            "Such as 01–03. Without, all are as likely.",
            aliases=ROLL_ALIASES,
        ),
        Column(
            "entry",
            "Entry",
            about="“Headline: what you say aloud”.",
            required=True,
            aliases=("Result", "Text"),
        ),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.entries: defaultdict[RollTable, list[TableEntry]] = defaultdict(list)
        # By the name of each table in the download: its version, and the digests of the rows that were
        # left as they were and of those that were edited.
        self.downloaded_versions: dict[str, str] = {}
        self.unedited_digests: defaultdict[str, set[str]] = defaultdict(set)
        self.edited_digests: defaultdict[str, set[str]] = defaultdict(set)

    def export_rows(self) -> Iterator[RowValues]:
        for table in RollTable:
            texts = roll_tables.get_table_entries(self.game, table)
            shared = {"table": table.label, "table_version": compute_digest(sorted(texts))}
            for index, text in enumerate(texts):
                yield shared | {"entry": text, "row_id": f"{table.value}-{index}"}

    def build_example_rows(self) -> Iterable[RowValues]:
        return [
            {
                "table": "Sight",
                "roll": "01–75",
                "entry": "The slow bell: it is still ringing last year’s noon.",
            },
            {"table": "Sight", "roll": "76–00", "entry": "Dry rain: it falls, and wets nothing."},
        ]

    def import_keyed_row(
        self, row_cells: RowCells, key: RowKey, result: ImportResult, resolver: ConflictResolver
    ) -> None:
        """Collect a downloaded row, and whether it was edited, for `finish_import` to merge.

        Entries have no identity of their own, so each table is merged as a whole.
        """
        table_name = key.row_id.rpartition("-")[0]
        self.downloaded_versions[table_name] = key.table_version
        is_edited = self.find_edited_keys(row_cells, key).intersection(self.identity_keys)
        digests = self.edited_digests if is_edited else self.unedited_digests
        digests[table_name].add(key.digests.get("entry", ""))
        self.import_row(self.parse_cells(row_cells), result)

    def _merge_table(
        self, table: RollTable, local: list[str], incoming: list[str], resolver: ConflictResolver
    ) -> list[str]:
        """Return the merged entries of `table`. It is a conflict if both sides changed it."""
        version = self.downloaded_versions.get(table.value)
        if version in (None, compute_digest(sorted(local))) or sorted(local) == sorted(incoming):
            return incoming
        if version == compute_digest(sorted(incoming)):
            return local
        unedited = self.unedited_digests[table.value]
        replaced = self.edited_digests[table.value] - unedited
        # A row deleted from the file looks like one added here, so both are kept.
        combined = [text for text in local if text in incoming or compute_digest(text) not in replaced]
        combined += [text for text in incoming if text not in local and compute_digest(text) not in unedited]
        texts = ["\n".join(entries) for entries in (local, incoming, combined)]
        return resolver.choose_value(f"The {table.label} table", *texts).split("\n")

    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Validate and collect one table entry, which `finish_import` stores."""
        self.require_values(values, "table", "entry")
        table, text = RollTable(values["table"]), values["entry"]
        if len(text) > ENTRY_LENGTH:
            raise RuleViolationError(f"Entry has {len(text):,} characters, and the limit is {ENTRY_LENGTH}.")
        self.entries[table].append(TableEntry(text, values.get("roll"), result))

    def finish_import(self, report: ImportReport, resolver: ConflictResolver) -> None:
        """Replace each table that the file names with its merged entries, repeated by weight."""
        for table, entries in self.entries.items():
            before, weights = list(roll_tables.get_table_entries(self.game, table)), _compute_weights(entries)
            after = [
                entry.text for entry, weight in zip(entries, weights, strict=True) for _ in range(weight)
            ]
            after = self._merge_table(table, before, after, resolver)
            try:
                roll_tables.replace_table_entries(self.game, table, after)
            except RuleViolationError as error:
                entries[-1].result.error = str(error)
            if before == after:
                continue
            removed_count_text = format_count(len(set(before) - set(after)), "entry", "entries")
            report.notes.append(f"The {table.label} table is replaced, and loses {removed_count_text}.")
            for entry in (entry for entry in entries if entry.text in after):
                entry.result.is_new = entry.text not in before
                entry.result.changes.append(f"Comes up {after.count(entry.text)} in {len(after)}")


def _compute_weights(entries: list[TableEntry]) -> list[int]:
    """Return how often to repeat each of `entries` so that its probability matches its roll range.

    Set the error of an entry whose range is missing, overlaps another or leaves a gap.
    """
    ranged = sorted(
        ((entry.roll_range, entry.result) for entry in entries if entry.roll_range), key=lambda pair: pair[0]
    )
    if len(ranged) < len(entries):
        for entry in entries if ranged else []:
            entry.result.error = (
                "" if entry.roll_range else "Roll is empty, and others of this table have one."
            )
        return [1] * len(entries)
    for (previous_range, _), (roll_range, result) in pairwise([((0, 0), ranged[0][1]), *ranged]):
        if roll_range[0] != previous_range[1] + 1:
            is_overlap = roll_range[0] <= previous_range[1]
            cause = "overlaps the range before it" if is_overlap else "leaves a gap before it"
            range_text = roll_ranges.format_range(roll_range)
            result.error = f"Roll: {range_text} {cause}. It should start at {previous_range[1] + 1}."
    widths = [entry.roll_range[1] - entry.roll_range[0] + 1 for entry in entries if entry.roll_range]
    return [width // gcd(*widths) for width in widths]
