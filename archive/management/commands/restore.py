from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from archive.backups import services
from archive.management.base import BackupCommand


class Command(BackupCommand):
    help = "Replace the database with a backup. Stop Aldeia first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            nargs="?",
            help="a path, or a name in backups/; leave it out to list them",
        )

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        directory = services.get_backup_directory()
        if file is None:
            self.stdout.write(
                "\n".join(map(str, services.list_backups())) or f"No backups are in {directory}."
            )
            return
        if not file.exists() and (directory / file).exists():
            file = directory / file
        if previous_path := services.restore_backup(file):
            self.stdout.write(f"The database that was here is now {previous_path}")
        self.stdout.write(f"Restored {file}")
