from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from archive.backups import services
from archive.management.base import BackupCommand


class Command(BackupCommand):
    help = "Back up the database, and print the path. Aldeia may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", help="a new file, or a directory; by default backups/"
        )

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if file is None:
            file = services.allocate_path(services.BackupReason.MANUAL)
        elif file.is_dir():
            file /= services.build_file_name(services.BackupReason.MANUAL)
        elif not file.parent.is_dir():
            raise CommandError(f"There is no directory {file.parent}.")
        elif file.exists():
            raise CommandError(f"{file} exists already. Name a new file.")
        services.write_backup(file)
        self.stdout.write(str(file))
