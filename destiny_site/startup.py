"""Start-up steps of `aldeia serve`: database migrations and static file collection."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from archive.backups.services import list_backups


def is_database_missing() -> bool:
    """Return whether the SQLite file is absent although backups show that this is not the first start."""
    is_absent = connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    return is_absent and bool(list_backups())


def apply_pending_migrations() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)


def collect_static_files() -> None:
    """Run collectstatic, unless the source files are unchanged since its last run."""
    sources = sorted((settings.ASSETS_DIR / "static").rglob("*"))
    fingerprint = b"\n".join(b"%b %d" % (bytes(path), path.stat().st_mtime_ns) for path in sources)
    fingerprint_path = Path(settings.DATA_DIR, "static-sources")
    if not (
        settings.STATIC_ROOT.exists()
        and fingerprint_path.exists()
        and fingerprint_path.read_bytes() == fingerprint
    ):
        # An interrupted run must not leave the previous fingerprint beside incomplete files.
        fingerprint_path.unlink(missing_ok=True)
        call_command("collectstatic", clear=True, interactive=False, verbosity=0)
        fingerprint_path.write_bytes(fingerprint)
