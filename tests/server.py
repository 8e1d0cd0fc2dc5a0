"""Runs the real `aldeia serve` in a subprocess, with its own data directory."""

import os
import re
import subprocess
import sys
import textwrap
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from tests.processes import TIMEOUT_SECONDS, Process, find_free_port

SCRIPTS_DIRECTORY = Path(sys.executable).parent
# CI points this at a wheel that it has installed elsewhere.
ALDEIA_EXECUTABLE = os.environ.get("ALDEIA_INSTALLED") or SCRIPTS_DIRECTORY / "aldeia"
COMMIT_SCRIPT_TEMPLATE = """\
from campaigns.models import Campaign
from campaigns.persistence import ledger
membership = Campaign.objects.get(slug={slug!r}).memberships.filter(role="gm").first()
with ledger.lock_game(membership.campaign_id, membership) as game:
{code}
    ledger.commit_changes(game, "Set up")
"""


def build_environment(data_directory, **variables):
    """Return `os.environ` with `variables` and the data directory, and without settings that could point at
    real data.
    """
    excluded_prefixes = ("ALDEIA_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)}
    # Without cached bytecode, compiling Django would be most of the start-up time.
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    return {**inherited, "ALDEIA_DATA_DIR": str(data_directory), **variables}


def is_responding(port, path="/healthz"):
    """Return whether a GET of `path` on the loopback `port` gives status 200."""
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except OSError, HTTPException:
        return False
    finally:
        connection.close()


class ServerProcess(Process):
    def __init__(self, data_directory, *arguments, **variables):
        self.data, self.port = Path(data_directory), find_free_port()
        self.data.mkdir(parents=True, exist_ok=True)
        super().__init__(
            [ALDEIA_EXECUTABLE, "serve", "--port", self.port, *arguments],
            self.data / f"web-{self.port}.log",
            env=build_environment(data_directory, **variables),
            cwd=self.data,
        )

    def start(self):
        super().start()
        self.wait_for(lambda: is_responding(self.port), "the server to answer")
        return self

    def build_url(self, path="/"):
        return f"http://127.0.0.1:{self.port}{path}"

    def get_printed_link(self, label):
        """Return the URL that the server printed at start-up for `label`: "GM", "Player", "Shared page" or
        "owner".
        """
        return re.search(rf"{label}: (http\S+)", self.output)[1]

    def run_command(self, *arguments):
        """Run `aldeia` with `arguments` on this server's data, and return its stdout."""
        result = subprocess.run(
            [ALDEIA_EXECUTABLE, *arguments],
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            **self.options,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def build_celery_process(self, *arguments):
        """Return an unstarted Celery worker or beat process for this server."""
        log = self.data / f"celery-{find_free_port()}.log"
        return Process(
            [SCRIPTS_DIRECTORY / "celery", "--app", "destiny_site", *arguments], log, **self.options
        )

    def run_python(self, code):
        """Run `code` in `aldeia shell` on this server's data, and return its stdout."""
        return self.run_command("shell", "--verbosity=0", "--command", textwrap.dedent(code))

    def run_and_commit(self, code, slug="demo"):
        """Run `code` with a locked `game`, and commit it.

        Without Redis, open pages update at the next heartbeat.
        """
        body = textwrap.indent(textwrap.dedent(code), "    ")
        return self.run_python(COMMIT_SCRIPT_TEMPLATE.format(slug=slug, code=body))
