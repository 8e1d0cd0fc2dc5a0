"""What a database engine provides for backups, and the checks that both engines share."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from django.db.migrations.loader import MigrationLoader

from campaigns.rules.exceptions import RuleViolationError

REQUIRED_MIGRATIONS = {("accounts", "0001_initial"), ("campaigns", "0001_initial")}


class BackupEngine(Protocol):
    name: str
    suffix: str
    # The first bytes of each of its backups.
    signature: bytes

    def write_backup(self, path: Path) -> None:
        """Write a consistent, verified copy of the live database into the empty file `path`."""

    def restore_backup(self, source: Path, get_previous_path: Callable[[], Path]) -> Path | None:
        """Verify `source` and replace the database with it, or raise and change nothing.

        The replaced database, if any, is saved to `get_previous_path()`, and that path is returned.
        """


def validate_migrations(source: Path, applied: set[tuple[str, ...]]) -> None:
    """Raise `RuleViolationError` unless `applied` is the migration history of this or an older release."""
    if not applied >= REQUIRED_MIGRATIONS:
        raise RuleViolationError(
            f"{source} is not an Aldeia backup: it has no campaigns.", code="not_a_backup"
        )
    # A migration that was squashed or moved to another app is recorded under its old name.
    migrations = MigrationLoader(None).disk_migrations
    replaced = {tuple(key) for migration in migrations.values() for key in migration.replaces}
    if unknown := applied - migrations.keys() - replaced:
        raise RuleViolationError(
            f"{source} is from a newer release (it has {'.'.join(min(unknown))}). Upgrade Aldeia first.",
            code="newer_release",
        )
