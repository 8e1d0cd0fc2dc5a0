"""When backups are made, how they are named and how many are retained, on either database."""

import logging
import shutil
import sqlite3
from enum import StrEnum
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from archive.atomic_files import TEMPORARY_PREFIX, replace_atomically
from archive.backups.engine import BackupEngine
from archive.backups.postgres import PostgresEngine
from archive.backups.sqlite import SqliteEngine
from campaigns.rules.exceptions import RuleViolationError

logger = logging.getLogger(__name__)

RETAINED_DAY_COUNT = 7
ABANDONED_AFTER_SECONDS = 24 * 60 * 60
ENGINES: dict[str, BackupEngine] = {"sqlite": SqliteEngine(), "postgresql": PostgresEngine()}


class BackupReason(StrEnum):
    DAILY = "daily"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"
    DATABASE_LOSS = "before-loss"
    MANUAL = "manual"


def get_engine() -> BackupEngine:
    """Return the `BackupEngine` for the configured database."""
    return ENGINES[connection.vendor]


def get_backup_directory() -> Path:
    return Path(settings.DATA_DIR, "backups")


def list_backups(reason: str = "*") -> list[Path]:
    """Return the backups of the current engine, oldest first."""
    return sorted(get_backup_directory().glob(f"*-{reason}{get_engine().suffix}"))


def build_file_name(reason: BackupReason) -> str:
    """Return a backup's file name: the current time, `reason` and the engine's suffix."""
    return f"{timezone.now():%Y-%m-%dT%H%M%S.%f}-{reason}{get_engine().suffix}"


def allocate_path(reason: BackupReason) -> Path:
    """Return an unused path in the backup directory, creating the directory."""
    get_backup_directory().mkdir(mode=0o700, exist_ok=True)
    return get_backup_directory() / build_file_name(reason)


def write_backup(path: Path) -> None:
    """Write a verified backup to `path`, atomically. The site may be in use."""
    if not _has_schema():
        raise RuleViolationError("The database is missing or empty. `aldeia restore` lists the backups.")
    try:
        with replace_atomically(path) as temporary_path:
            get_engine().write_backup(temporary_path)
    except (OSError, sqlite3.OperationalError) as error:
        raise RuleViolationError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None


def create_daily_backup() -> None:
    """Write a daily backup and rotate the older ones, unless today's exists."""
    today = f"{timezone.now():%Y-%m-%d}"
    if today not in map(_get_date, list_backups(BackupReason.DAILY)):
        _create_rotated_backup(BackupReason.DAILY)


def create_migration_backup(plan: list[Any] | None = None, **details: Any) -> None:
    """Back up the database before the migrations in `plan` run. It receives `pre_migrate`."""
    if not plan:
        return
    if not _has_schema():
        _pin_latest_backup()
        return
    try:
        _create_rotated_backup(BackupReason.MIGRATION)
    except RuleViolationError as error:
        raise CommandError(f"Nothing was migrated, because the backup failed. {error}") from None


def restore_backup(source: Path) -> Path | None:
    """Replace the database with `source`. Return the backup of the replaced database, if there was one."""
    _check_signature(source)
    return get_engine().restore_backup(source, partial(allocate_path, BackupReason.RESTORE))


def _has_schema() -> bool:
    """Return whether any migration has been applied to the database."""
    return bool(MigrationRecorder(connection).applied_migrations())


def _get_date(path: Path) -> str:
    """Return the YYYY-MM-DD prefix of a backup's file name."""
    return path.name.partition("T")[0]


def _create_rotated_backup(reason: BackupReason) -> None:
    """Write a backup, then retain the first and last of each of the latest days that have any.

    Counting days, not files, keeps the original when a failing migration is retried in a loop.
    Files dated in the future, by a clock that was wrong, are neither counted nor deleted.
    """
    _delete_abandoned_files()
    write_backup(new_path := allocate_path(reason))
    paths = [path for path in list_backups(reason) if path <= new_path]
    days = [list(group) for _, group in groupby(paths, _get_date)]
    retained = {path for day in days[-RETAINED_DAY_COUNT:] for path in (day[0], day[-1])}
    for path in set(paths) - retained:
        path.unlink(missing_ok=True)


def _delete_abandoned_files() -> None:
    """Delete the partial backups of processes that were killed."""
    for directory in get_backup_directory().glob(f"{TEMPORARY_PREFIX}*"):
        if directory.stat().st_mtime < timezone.now().timestamp() - ABANDONED_AFTER_SECONDS:
            shutil.rmtree(directory)


def _pin_latest_backup() -> None:
    """Exempt the last backup of a lost database from rotation, which the new empty one would cause."""
    if paths := list_backups():
        path = paths[-1]
        timestamp = "-".join(path.name.split("-")[:3])
        if path.stem.endswith((BackupReason.DAILY, BackupReason.MIGRATION)):
            path = path.replace(path.with_name(f"{timestamp}-{BackupReason.DATABASE_LOSS}{path.suffix}"))
        logger.warning(
            "The database is missing, so an empty one is being created. "
            "To get your data back, stop Aldeia and run: aldeia restore %s",
            path.name,
        )


def _check_signature(source: Path) -> None:
    """Raise unless `source` is a file that starts with the current engine's signature bytes."""
    if not source.is_file():
        raise RuleViolationError(
            f"There is no file {source}. `aldeia restore` lists the backups.", code="file_not_found"
        )
    if source.suffix == ".json":
        raise RuleViolationError(
            f"{source} is not a backup. To read an exported campaign, use `aldeia import`.",
            code="campaign_file",
        )
    with source.open("rb") as file:
        header = file.read(max(len(engine.signature) for engine in ENGINES.values()))
    engine = next((engine for engine in ENGINES.values() if header.startswith(engine.signature)), None)
    if engine is None:
        raise RuleViolationError(
            f"{source} is not an Aldeia backup: it is neither a SQLite file nor a Postgres dump.",
            code="not_a_backup",
        )
    if engine is not get_engine():
        raise RuleViolationError(
            f"{source} is a {engine.name} backup, and this site uses {get_engine().name}. "
            "To move between them, use `aldeia export` and `aldeia import`.",
            code="other_engine",
        )
