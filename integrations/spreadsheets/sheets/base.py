"""The base class of every kind of spreadsheet, with the shared import, merge and export steps."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from campaigns.models import DESTINY, GameRow
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from integrations.importing.merge_conflicts import (
    ConflictResolver,
    MergeConflict,
    merge_paragraphs,
    split_paragraphs,
)
from integrations.importing.results import ImportResult
from integrations.importing.text import truncate_line
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import (
    CLEAR_MARKERS,
    ROW_KEY_COLUMN,
    Column,
    Crosstab,
    format_cell,
    format_cell_text,
)
from integrations.spreadsheets.file_formats import DATE_SENTINEL, CellValue
from integrations.spreadsheets.row_keys import RowKey, format_row_key, parse_row_key

type RowValues = dict[str, Any]
type RowCells = dict[str, str]


@dataclass
class Record:
    """One row of a file. `location` is its row number, or its cell reference in a crosstab."""

    location: str
    cells: dict[str, str]
    error: str = ""


@dataclass
class ImportReport:
    rows: dict[str, ImportResult] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Conflicts that concern a whole table and not one row.
    conflicts: list[MergeConflict] = field(default_factory=list)

    @property
    def refused(self) -> dict[str, ImportResult]:
        """The results of the rows that have an error, by location in the file."""
        return {location: result for location, result in self.rows.items() if result.error}

    @property
    def changed(self) -> dict[str, ImportResult]:
        """The results of the rows that are new, edited or in conflict, by location in the file."""
        return {
            location: result
            for location, result in self.rows.items()
            if result.is_new or result.changes or result.conflicts
        }


class Sheet(ABC):
    """One kind of spreadsheet, bound to one game. An instance serves one import or export."""

    key: ClassVar[str]
    title: ClassVar[str]
    icon: ClassVar[str]
    about: ClassVar[str]
    columns: ClassVar[tuple[Column, ...]]
    # The URL name of the page that shows the imported rows.
    url_name: ClassVar[str]
    rule_set: ClassVar[str] = DESTINY
    # Other layouts that a file may have.
    crosstabs: tuple[Crosstab, ...] = ()
    # The columns that distinguish a downloaded row from a copy of it.
    identity_keys: ClassVar[tuple[str, ...]] = ("name",)

    def __init__(self, game: Game) -> None:
        self.game = game
        # The rows that the file's keys name. A row without a key never matches one of them.
        self.keyed_row_ids: set[str] = set()
        self._local_rows: dict[str, RowValues] = {}

    @abstractmethod
    def export_rows(self) -> Iterable[RowValues]:
        """Yield each row's values by column key, with its `row_id` and perhaps a `table_version`."""

    @abstractmethod
    def build_example_rows(self) -> Iterable[RowValues]:
        """Return the example rows of the downloadable template."""

    @abstractmethod
    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Import one row. A cell that was empty is not in `values`, and one that was a dash is None.

        With a `row_id`, `values` holds only what was edited since that row was downloaded.
        """

    def finish_import(self, report: ImportReport, resolver: ConflictResolver) -> None:  # noqa: B027
        """Run the steps that need every row to have been imported."""

    def import_records(self, records: list[Record], form_data: Mapping[str, object] = {}) -> ImportReport:
        """Import `records`. `form_data` holds the user's resolution of each conflict."""
        report, keys = ImportReport(), self._read_row_keys(records)
        self.keyed_row_ids = {key.row_id for key in keys.values()}
        self._local_rows = {row["row_id"]: row for row in self.export_rows()} if keys else {}
        label_keys = [column.key for column in self.columns if column.required][:2]
        for record in records:
            name = record.cells.get("name") or " · ".join(filter(None, map(record.cells.get, label_keys)))
            result = report.rows[record.location] = ImportResult(
                truncate_line(name.replace(DATE_SENTINEL, "(a date)"), 100)
            )
            result.error = record.error
            try:
                if key := keys.get(record.location):
                    resolver = ConflictResolver(form_data, record.location, result.conflicts)
                    self.import_keyed_row(record.cells, key, result, resolver)
                elif not record.error:
                    self.import_row(self.parse_cells(record.cells), result)
            except RuleViolationError as error:
                result.error = str(error)
        if not report.refused:
            self.finish_import(report, ConflictResolver(form_data, "table", report.conflicts))
        return report

    def _read_row_keys(self, records: list[Record]) -> dict[str, RowKey]:
        """Return the keys by `Record.location`.

        Of records with the same key, only the least edited keeps it.
        """
        column_keys = [column.key for column in self.columns]
        claims: defaultdict[str, list[tuple[Record, RowKey]]] = defaultdict(list)
        for record in records:
            try:
                key = parse_row_key(self.game.campaign, record.cells.get(ROW_KEY_COLUMN.key, ""), column_keys)
            except RuleViolationError as error:
                record.error = str(error)
            else:
                if key and not record.error:
                    claims[key.row_id].append((record, key))
        originals = (
            min(row_claims, key=self._count_edits) if row_claims[1:] else row_claims[0]
            for row_claims in claims.values()
        )
        return {record.location: key for record, key in originals}

    def _count_edits(self, claim: tuple[Record, RowKey]) -> tuple[int, int]:
        """Return how many identity cells, and how many cells in all, differ from the download."""
        edited_keys = self.find_edited_keys(claim[0].cells, claim[1])
        return len(edited_keys.intersection(self.identity_keys)), len(edited_keys)

    def find_edited_keys(self, row_cells: RowCells, key: RowKey) -> set[str]:
        """Return the keys of the columns whose cell differs from the downloaded one."""
        return {
            column.key
            for column in self.columns
            if column.hash_cell(row_cells.get(column.key, "")) != key.digests.get(column.key)
        }

    def get_local_row(self, row_id: str) -> RowValues | None:
        """Return the row as a download would have it before this import, or None if it has been removed."""
        return self._local_rows.get(row_id)

    def import_keyed_row(
        self, row_cells: RowCells, key: RowKey, result: ImportResult, resolver: ConflictResolver
    ) -> None:
        """Merge a previously downloaded row into its stored row, or offer to re-add a removed one."""
        if local_row := self.get_local_row(key.row_id):
            merged = self.merge_cells(row_cells, key, local_row, resolver)
            self.import_row(self.parse_cells(merged), result, key.row_id)
        elif resolver.confirm_incoming("Removed since the download", "it stays removed", "add it again"):
            self.import_row(self.parse_cells(row_cells), result)

    def merge_cells(
        self, row_cells: RowCells, key: RowKey, local_row: RowValues, resolver: ConflictResolver
    ) -> RowCells:
        """Return the cells to apply: those edited since the download, with each conflict resolved."""
        merged = {}
        for column in self.columns:
            incoming, local = row_cells.get(column.key, ""), format_cell_text(local_row.get(column.key))
            if incoming in ("", local):
                continue
            base_digest, local_digest = key.digests.get(column.key), column.hash_cell(local)
            if column.hash_cell(incoming) in (base_digest, local_digest):
                continue
            if local_digest != base_digest:
                column_value = self.parse_cells({column.key: incoming}).get(column.key)
                combined = self.combine_cells(column, base_digest, local, column_value)
                # A combination is not the default, since importing the file twice would apply it twice.
                incoming = resolver.choose_value(
                    column.title, local, incoming, combined, prefer_combined=False
                )
            if incoming != local:
                merged[column.key] = incoming
        return merged

    def combine_cells(self, column: Column, base_digest: str | None, local: str, incoming: Any) -> str | None:
        """Return a cell that holds both the `local` cell and the `incoming` value, if there is one."""
        if column.parse_value is cells.parse_multiline_text and incoming:
            return merge_paragraphs([], local, split_paragraphs(incoming))
        return None

    def parse_cells(self, row_cells: RowCells) -> RowValues:
        """Return the value of each filled cell by column key, or raise with all the cells' errors."""
        values: RowValues = {}
        errors = []
        for column in self.columns:
            cell = row_cells.get(column.key, "")
            try:
                if cell and not (column.required and cell in CLEAR_MARKERS):
                    values[column.key] = column.parse_cell(cell)
            except RuleViolationError as error:
                errors.append(f"{column.title}: {error}")
        if errors:
            raise RuleViolationError(" ".join(errors))
        return values

    def require_values(self, values: RowValues, *keys: str) -> None:
        """Raise `RuleViolationError` if `values` has no value for one of the columns `keys`."""
        for column in self.columns:
            if column.key in keys and values.get(column.key) is None:
                raise RuleViolationError(f"{column.title} is empty.")

    def assign_values(self, row: GameRow, values: RowValues, result: ImportResult) -> None:
        """Set `values` on `row`. None, which a dash parses to, resets a field to its default."""
        filled = {
            name: getattr(type(row), name).field.get_default() if value is None else value
            for name, value in values.items()
        }
        result.assign_values(row, filled, self._titles)
        result.secret = row.is_secret

    @cached_property
    def _titles(self) -> dict[str, str]:
        """The title of each column, by key."""
        return {column.key: column.title for column in self.columns}

    def get_column_values(self, row: object) -> RowValues:
        """Return the attribute of `row` for each column key, or None where it has none."""
        return {column.key: getattr(row, column.key, None) for column in self.columns}

    def build_template(self) -> tuple[list[str], list[list[CellValue]]]:
        """Return the header and the example rows of the downloadable template file."""
        return [column.title for column in self.columns], [*map(self._format_row, self.build_example_rows())]

    def build_download(self) -> tuple[list[str], list[list[CellValue]]]:
        """Return the header and the rows, each of which ends with its key."""
        rows = []
        for row in self.export_rows():
            digests = {
                column.key: column.hash_cell(format_cell_text(row.get(column.key))) for column in self.columns
            }
            key = RowKey(row["row_id"], row.get("table_version", ""), digests)
            rows.append([*self._format_row(row), format_row_key(self.game.campaign, key)])
        return [column.title for column in (*self.columns, ROW_KEY_COLUMN)], rows

    def _format_row(self, row: RowValues) -> list[CellValue]:
        return [format_cell(row.get(column.key)) for column in self.columns]
