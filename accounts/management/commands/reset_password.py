from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts import links
from accounts.models import Link
from accounts.usernames import find_user


class Command(BaseCommand):
    help = "Print a single-use link with which someone chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = find_user(username)
        if user is None:
            raise CommandError(f"There is no account named {username}.")
        self.stdout.write(links.create_link_url(Link.Purpose.RESET, user))
