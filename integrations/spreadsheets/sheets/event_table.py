"""The spreadsheet of the d100 event table."""

from collections.abc import Iterable, Iterator

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from downtime import catalogue
from downtime.events import roll_table
from downtime.models import CustomEvent
from downtime.rules.events import roll_ranges
from integrations.importing.merge_conflicts import ConflictResolver
from integrations.importing.results import ImportResult
from integrations.importing.text import build_match_key
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import ROLL_ALIASES, Column
from integrations.spreadsheets.row_keys import RowKey, compute_digest
from integrations.spreadsheets.sheets.base import ImportReport, RowCells, RowValues, Sheet


class EventTableSheet(Sheet):
    key, title, icon, url_name = "event-table", "Event table", "flag", "downtime:event_table"
    about = (
        "Which d100 results bring each event. The file is the whole table: an event left out is never rolled."
    )
    columns = (
        Column("roll", "Roll", cells.parse_roll_range, "Such as 01–03, with 00 for 100.", True, ROLL_ALIASES),
        Column(
            "name",
            "Event",
            about="The book’s, or one of your own.",
            required=True,
            aliases=("Result", "Name"),
        ),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.kinds, self.local_ranges = catalogue.get_event_kinds(game), roll_table.get_roll_table(game)
        self.names = {key: kind.name for key, kind in self.kinds.items()}
        self.parse_event = cells.build_choice_parser(
            self.names, advice="Add it in Settings, as an event of your own."
        )
        self.imported_ranges: dict[str, roll_ranges.RollRange | None] = {}
        self.version = compute_digest(
            {key: roll_range for key, roll_range in self.local_ranges.items() if roll_range}
        )
        self.is_stale = False
        self.custom_events = {event.key: event for event in game.all(CustomEvent)}
        self.name_keys = {*map(build_match_key, self.names.values())}

    def export_rows(self) -> Iterator[RowValues]:
        for key, roll_range in sorted(self.local_ranges.items(), key=lambda item: item[1] or (101, 101)):
            identity = {"row_id": key, "table_version": self.version}
            yield identity | {"roll": roll_ranges.format_range(roll_range), "name": self.names[key]}

    def build_example_rows(self) -> Iterable[RowValues]:
        return [
            {"roll": roll_ranges.format_range(kind.roll_range), "name": kind.name}
            for kind in self.kinds.values()
        ]

    def import_keyed_row(
        self, row_cells: RowCells, key: RowKey, result: ImportResult, resolver: ConflictResolver
    ) -> None:
        """Merge a previously downloaded row of the event table.

        Another event's name gives that event the range. A new name renames the GM's own event.
        """
        self.is_stale |= key.table_version != self.version
        if not (local_row := self.get_local_row(key.row_id)):
            return
        # In this sheet an empty Roll clears the range.
        merged = self.merge_cells({"roll": "-"} | row_cells, key, local_row, resolver)
        values = self.parse_cells(merged)
        name = values.get("name")
        is_rename = name and (
            build_match_key(name) not in self.name_keys
            or build_match_key(name) == build_match_key(local_row["name"])
        )
        if is_rename and (custom_event := self.custom_events.get(key.row_id)):
            result.assign_values(custom_event, {"name": name})
            self.name_keys.add(build_match_key(custom_event.name))
        elif name and self.parse_event(name) != key.row_id:
            self.import_row(self.parse_cells(row_cells), result)
            return
        roll_range = values.get("roll") if "roll" in merged else self.local_ranges[key.row_id]
        self.import_row({"roll": roll_range}, result, key.row_id)

    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Collect one event's roll range, which `finish_import` stores."""
        if not row_id:
            self.require_values(values, "name")
        if (key := row_id or self.parse_event(values["name"])) in self.imported_ranges:
            raise RuleViolationError("An earlier row has this event, and an event has one range.")
        self.imported_ranges[key], result.name = values.get("roll"), self.names[key]
        result.record_change(
            "Roll",
            roll_ranges.format_range(self.local_ranges[key]),
            roll_ranges.format_range(self.imported_ranges[key]),
        )

    def finish_import(self, report: ImportReport, resolver: ConflictResolver) -> None:
        """Store the collected roll ranges, and clear those of the events that the file omits."""
        for key, kind in self.kinds.items():
            # The event may have been added since the download, rather than deleted from the file.
            is_ambiguous = self.is_stale and self.local_ranges[key] and key not in self.imported_ranges
            if is_ambiguous and not resolver.confirm_incoming(
                kind.name, roll_ranges.format_range(self.local_ranges[key]), "not rolled"
            ):
                self.imported_ranges[key] = self.local_ranges[key]
            roll_table.set_roll_range(self.game, kind, self.imported_ranges.get(key))
        if removed_names := [
            self.names[key]
            for key, roll_range in self.local_ranges.items()
            if roll_range and key not in self.imported_ranges
        ]:
            report.notes.append(f"Not in the file, and so no longer rolled: {format_list(removed_names)}.")
        report.notes += roll_ranges.iter_table_warnings(
            roll_table.get_roll_table(self.game), self.names.__getitem__
        )
