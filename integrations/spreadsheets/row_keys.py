"""The key cell of a downloaded row. It identifies the row, and records what each cell held at the download.

The file therefore carries its own merge base, and the server stores nothing about downloads.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from campaigns.models import Campaign
from campaigns.rules.exceptions import RuleViolationError
from integrations.spreadsheets import cells

KEY_PATTERN = re.compile(
    r"(?P<campaign>h[0-9a-f]{6}):(?P<row_id>[\w-]+):(?P<version>\w*):(?P<digests>[\w.-]*)"
)


@dataclass(frozen=True)
class RowKey:
    row_id: str
    # The digest of the whole table, for a sheet whose import replaces the table.
    table_version: str
    # By column key. Empty if the columns have changed since the download.
    digests: dict[str, str]


def compute_digest(value: object) -> str:
    """Return a short text that is equal for equal values. An integer is its own digest."""
    if value is None:
        return ""
    if isinstance(value, int):
        return str(int(value))
    return "h" + sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:6]


def format_row_key(campaign: Campaign, key: RowKey) -> str:
    """Return the text of a key cell: campaign digest, row id, table version and cell digests."""
    digests = ".".join(key.digests.values())
    return f"{compute_digest(str(campaign.pk))}:{key.row_id}:{key.table_version}:{digests}"


def parse_row_key(campaign: Campaign, cell: str, column_keys: Sequence[str]) -> RowKey | None:
    """Parse a key cell. Return None if it is empty or from another campaign, to match by name."""
    if not cell:
        return None
    if not (match := KEY_PATTERN.fullmatch(cell)):
        raise RuleViolationError(
            f"Aldeia key: {cells.quote_cell(cell)} has been edited. Put it back, or empty the cell."
        )
    if match["campaign"] != compute_digest(str(campaign.pk)):
        return None
    digests = match["digests"].split(".")
    by_column = dict(zip(column_keys, digests, strict=True)) if len(digests) == len(column_keys) else {}
    return RowKey(match["row_id"], match["version"], by_column)
