"""The benchmark runner. Times are reported in bare requests: the cost of an empty Django view in this run."""

import sys
from contextlib import ExitStack
from functools import cached_property
from statistics import median
from time import perf_counter

import httpx
from django.conf import settings
from django.test import Client

from accounts.models import User
from benchmarks.load_generator import measure_request_rate
from tests.processes import Process, find_free_port
from tests.server import ServerProcess, build_environment, is_responding

MAX_PAGE_COST, MAX_WRITE_COST = 40, 100
CSRF_TOKEN = "b" * 32


class BenchmarkRunner(ExitStack):
    """Starts one web process on the demo. This process shares its database, so benchmarks can add data."""

    def __init__(self):
        super().__init__()
        self.data_directory = settings.DATA_DIR
        self.missed_targets = []

    def __enter__(self):
        self.site = self.enter_context(ServerProcess(self.data_directory, "--demo"))
        return self

    @cached_property
    def bare_port(self):
        """The port of the baseline server with one empty view, which starts on first access."""
        port = find_free_port()
        command = [sys.executable, "-m", "benchmarks.bare_server", port]
        bare = self.enter_context(
            Process(command, self.data_directory / "bare.log", env=build_environment(self.data_directory))
        )
        bare.wait_for(lambda: is_responding(port, "/"), "the bare view")
        return port

    @cached_property
    def bare_request_seconds(self):
        """The duration of one request to the bare view."""
        return 1 / median(measure_request_rate(self.bare_port, "/") for _ in range(3))

    def create_client(self, username="demo-gm"):
        """Return an HTTP client for the server, signed in as `username` and with a CSRF token."""
        session = Client()
        session.force_login(User.objects.get(username=username))
        cookies = {"sessionid": session.cookies["sessionid"].value, "csrftoken": CSRF_TOKEN}
        options = {
            "cookies": cookies,
            "headers": {"X-CSRFToken": CSRF_TOKEN},
            "timeout": 300,
            "trust_env": False,
        }
        return self.enter_context(httpx.Client(base_url=self.site.build_url(), **options))

    def measure_action(self, label, action, *, limit=None, repeat=15, after=lambda: None):
        """Report the median time of `action()`, after one call to warm up, and return it in seconds."""
        measure_seconds(action, after)
        seconds = median(measure_seconds(action, after) for _ in range(repeat))
        requests = seconds / self.bare_request_seconds
        self.report(label, requests, "bare requests", at_most=limit, note=f"{seconds * 1000:,.1f} ms")
        return seconds

    def measure_page(self, label, path, *, username="demo-gm", limit=MAX_PAGE_COST, **options):
        """Report the median time of a GET of `path` as `username`, and return it in seconds."""
        client = self.create_client(username)
        return self.measure_action(
            label, lambda: assert_status(client.get(path), 200), limit=limit, **options
        )

    def report(self, label, value, unit="", *, at_most=None, at_least=None, note=""):
        """Print `value`, and record `label` as missed if it is outside `at_least` and `at_most`."""
        is_met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        if at_most is not None or at_least is not None:
            target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
            note = f"{note}; " * bool(note) + f"{target}: {'met' if is_met else 'MISSED'}"
        if not is_met:
            self.missed_targets.append(label)
        print(f"  {label:<58} {value:>10,.2f} {unit:<14} {note}".rstrip(), flush=True)


def measure_seconds(action, after=lambda: None):
    """Return the duration of `action()`. `after()` runs afterwards and is not timed."""
    start = perf_counter()
    action()
    seconds = perf_counter() - start
    after()
    return seconds


def assert_status(response, status):
    assert response.status_code == status, f"{response.url} answered {response.status_code}"
    return response
