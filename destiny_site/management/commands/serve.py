import socket
import time
from contextlib import suppress
from io import StringIO
from threading import Thread
from typing import Any

import segno
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts import links
from accounts.models import Link, User
from accounts.site_url import (
    WILDCARD_HOSTS,
    build_absolute_url,
    get_site_urls,
    is_reachable_from_other_devices,
)
from archive.backups.locking import lock_embedded_database
from campaigns.rules.exceptions import RuleViolationError
from destiny_site import demo, health, server, startup
from destiny_site.storage_errors import exit_on_storage_error

ADDRESS_POLL_SECONDS = 10


class Command(BaseCommand):
    help = "Set up whatever is missing and serve Aldeia."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a campaign to look around in")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones on your network in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            with exit_on_storage_error(settings.DATA_DIR), lock_embedded_database():
                self.run_server(host, port, with_demo=options["demo"])
        except RuleViolationError as refusal:
            raise CommandError(refusal) from None

    def run_server(self, host: str, port: int, *, with_demo: bool) -> None:
        listener = self.create_listener(host, port)
        self.configure_address(host, listener.getsockname()[1])
        if startup.is_database_missing():
            self.stderr.write(
                "The database file is missing, so this site starts empty. "
                "To bring its data back, stop Aldeia and run `aldeia restore`."
            )
        startup.apply_pending_migrations()
        health.check_database()
        startup.collect_static_files()
        self.print_startup_message(with_demo=with_demo)
        connection.close()
        if host in WILDCARD_HOSTS and not settings.SITE_URL:
            Thread(target=self.watch_address, name="AddressWatcher", daemon=True).start()
        if not settings.REDIS_URL:
            server.start_worker_and_beat()
        with suppress(KeyboardInterrupt):
            server.run_server(listener)

    def create_listener(self, host: str, port: int) -> socket.socket:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server(
                (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
            )
        except (OSError, OverflowError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def configure_address(self, host: str, port: int) -> None:
        settings.LISTEN_HOST, settings.LISTEN_PORT = host, port
        settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)

    def print_startup_message(self, *, with_demo: bool) -> None:
        write = self.stdout.write
        write(f"Aldeia is at {build_absolute_url('/')} and keeps its data in {settings.DATA_DIR}")
        self.print_qr_code()
        if settings.REDIS_URL:
            write("Schedules run in a Celery worker and beat of their own; start them beside this server.")
        if with_demo:
            for label, path in demo.issue_entry_paths().items():
                write(f"{label}: {build_absolute_url(path)}")
        elif not User.objects.filter(is_superuser=True).exists():
            write(f"Open this once to create the site's owner: {links.create_link_url(Link.Purpose.OWNER)}")
        self.stdout.flush()

    def print_qr_code(self) -> None:
        if not is_reachable_from_other_devices():
            return
        site_url, *other_urls = get_site_urls()
        # The compact form needs block characters. The other is ASCII, with ANSI escape sequences.
        is_unicode_output = (self.stdout.encoding or "utf-8").lower().startswith("utf")
        qr_code = StringIO()
        segno.make_qr(f"{site_url}/").terminal(qr_code, compact=is_unicode_output)
        self.stdout.write(f"Phones can scan this:\n{qr_code.getvalue()}")
        if other_urls:
            self.stdout.write(f"If they cannot connect, try {' or '.join(other_urls)}")

    def watch_address(self) -> None:
        """Print the URL again whenever the network gives this machine another address."""
        printed_url = build_absolute_url("/")
        while True:
            time.sleep(ADDRESS_POLL_SECONDS)
            if (current_url := build_absolute_url("/")) != printed_url:
                printed_url = current_url
                self.stdout.write(f"The network has changed. Aldeia is now at {current_url}")
                self.print_qr_code()
                self.stdout.flush()
