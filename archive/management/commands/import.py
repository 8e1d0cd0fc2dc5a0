# ruff: noqa: N999 (Django names a command after its file)
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from accounts.models import User
from accounts.usernames import find_user
from archive.campaign_file import importing
from campaigns.rules.exceptions import RuleViolationError


class Command(BaseCommand):
    help = "Read an exported campaign as a new one, and print its slug."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--gm", required=True, metavar="USERNAME", help="the account that will run it")

    def handle(self, *args: Any, file: Path, gm: str, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        try:
            importing.validate_file_size(file.stat().st_size, importing.MAX_FILE_BYTES)
            with transaction.atomic():
                imported = importing.import_campaign(file.read_bytes(), self.find_or_create_user(gm))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except (RuleViolationError, ValidationError) as violation:
            raise CommandError(f"{violation} Nothing was imported.") from None
        for warning in imported.warnings:
            self.stderr.write(warning)
        self.stdout.write(imported.member.campaign.slug)

    def find_or_create_user(self, username: str) -> User:
        if user := find_user(username):
            return user
        # An account is created only on a site that has none, where `username` cannot be a typo for another.
        if usernames := User.objects.order_by("pk").values_list("username", flat=True)[:20]:
            raise CommandError(
                f"No account is named “{username}”. Accounts here include: {', '.join(usernames)}."
            )
        self.stdout.write(
            f"Creating the account {username}. `aldeia reset_password {username}` lets it sign in."
        )
        User._meta.get_field("username").clean(username, None)
        return User.objects.create_user(username)
