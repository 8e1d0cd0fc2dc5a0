"""The context of the spreadsheet import's preview page."""

from typing import Any

from integrations.importing.merge_conflicts import truncate_conflicts
from integrations.spreadsheets.sheets.base import ImportReport

MAX_PREVIEW_ROW_COUNT = 1_000


def build_preview_context(report: ImportReport, parser_notes: list[str]) -> dict[str, Any]:
    """Return the rows to list, which are the refused ones or else the changed ones, and their counts."""
    rows = [*(report.refused or report.changed).items()]
    # Rows with conflicts sort first, so that they are within `MAX_PREVIEW_ROW_COUNT`.
    rows.sort(key=lambda row: not row[1].conflicts)
    new_count = sum(result.is_new for _, result in rows)
    return {
        "report": report,
        "notes": [*parser_notes, *report.notes],
        "rows": rows[:MAX_PREVIEW_ROW_COUNT],
        "more": len(rows[MAX_PREVIEW_ROW_COUNT:]),
        "new": new_count,
        "updated": len(rows) - new_count,
        "same": len(report.rows) - len(rows),
        **truncate_conflicts([report.conflicts, *(result.conflicts for _, result in rows)]),
    }
