"""The `aldeia` command: Django's own command line, with `serve` as the default."""

import os
import sys
from io import TextIOWrapper

from django.core.management import execute_from_command_line

from destiny_site.storage_errors import exit_on_storage_error


def run_management_command(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "destiny_site.settings")
    if isinstance(sys.stdout, TextIOWrapper):
        # Redirected output on Windows uses a legacy code page, which cannot encode every name or path.
        sys.stdout.reconfigure(errors="backslashreplace")
    with exit_on_storage_error():
        execute_from_command_line(arguments)


def main() -> None:
    """Run the management command in `sys.argv`, or `serve` if none is named."""
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    run_management_command(["aldeia", *arguments])
