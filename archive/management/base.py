"""The base class of the `backup` and `restore` commands."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError

from campaigns.rules.exceptions import RuleViolationError


class BackupCommand(BaseCommand):
    """The base of `backup` and `restore`. It skips system checks, because the database may be damaged."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (RuleViolationError, OSError) as error:
            raise CommandError(error) from None
