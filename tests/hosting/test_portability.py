"""Windows and macOS compatibility and system clock changes, as far as Linux can test them."""

import ast
import asyncio
import re
import sys
import tomllib
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from packaging.markers import Marker
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename

from destiny_site import server
from destiny_site.beat import ClockChangeScheduler
from destiny_site.celery import app
from tests.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SOURCE_PATHS = [path for name in PROJECT["tool"]["mypy"]["packages"] for path in (ROOT / name).rglob("*.py")]
UNIX_ONLY_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "uvloop"}
GLIBC_STRFTIME_DIRECTIVE = re.compile(r"%[-_^0][a-zA-Z]|%[klPs]")


def find_portability_errors(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case (
                ast.FormattedValue(format_spec=ast.JoinedStr() as pattern)
                | ast.Call(func=ast.Attribute(attr="strftime"), args=[pattern])
            ) if GLIBC_STRFTIME_DIRECTIVE.search(ast.unparse(pattern)):
                yield ast.unparse(node)
            case ast.Call(func=ast.Attribute(attr="read_text" | "write_text")):
                if "utf-8" not in ast.unparse(node):
                    yield ast.unparse(node)
            case ast.alias(name=name) | ast.ImportFrom(module=name) if name in UNIX_ONLY_MODULES:
                yield name


@pytest.mark.parametrize("source", ['f"{x:%-d %B}"', 'x.strftime("%l")', "x.read_text()", "import fcntl"])
def test_the_source_check_detects_unix_only_code(source):
    assert len(list(find_portability_errors(source))) == 1


def test_the_source_has_no_unix_only_code():
    errors = [(path, error) for path in SOURCE_PATHS for error in find_portability_errors(path.read_bytes())]
    assert errors == []


def test_every_real_date_in_a_template_names_its_time_zone():
    date_filter = re.compile(r"""\|(?:date|time)\b(?::["']([^"']*)["'])?[^}]*}}( \(UTC\))?""")
    unlabelled = [
        (path.name, match[0])
        for path in (ROOT / "templates").rglob("*.html")
        for match in date_filter.finditer(path.read_text(encoding="utf-8"))
        if not match[2] and not set(match[1] or "") & set("Tec")
    ]
    assert unlabelled == []


@pytest.mark.parametrize(
    ("platform", "machine", "wheel_platforms"),
    [
        ("win32", "ARM64", ["win_arm64"]),
        ("win32", "AMD64", ["win_amd64"]),
        ("darwin", "arm64", list(mac_platforms((14, 0), "arm64"))),
        ("darwin", "x86_64", list(mac_platforms((14, 0), "x86_64"))),
    ],
)
def test_every_locked_dependency_has_a_wheel(platform, machine, wheel_platforms):
    lock_file = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
    packages = {package["name"]: package for package in lock_file["package"]}
    environment = {"sys_platform": platform, "platform_machine": machine}
    version = sys.version_info[:2]
    supported_tags = {
        *cpython_tags(version, platforms=wheel_platforms),
        *compatible_tags(version, platforms=wheel_platforms),
    }

    def collect_names(requirements):
        for requirement in requirements:
            if "marker" not in requirement or Marker(requirement["marker"]).evaluate(environment):
                package = packages[requirement["name"]]
                yield package["name"]
                yield from collect_names(package.get("dependencies", []))
                for extra in requirement.get("extra", []):
                    yield from collect_names(package["optional-dependencies"][extra])

    def has_wheel(name):
        file_names = (wheel["url"].rpartition("/")[2] for wheel in packages[name].get("wheels", []))
        return any(parse_wheel_filename(file_name)[3] & supported_tags for file_name in file_names)

    aldeia = packages["aldeia"]
    names = set(collect_names([*aldeia["dependencies"], *aldeia["dev-dependencies"]["dev"]]))
    assert {"django", "pillow", "psycopg-pool"} <= names
    assert [name for name in names if not has_wheel(name)] == []


def test_windows_gets_the_selector_loop_which_keeps_accepting_after_a_dropped_connection(monkeypatch):
    monkeypatch.setattr(server, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("uvicorn.Config.configure_logging", Mock())
    accept, pending_errors = server.socket.socket.accept, [OSError(64, "The network name is gone")]

    def accept_after_error(listener):
        if pending_errors:
            raise pending_errors.pop()
        return accept(listener)

    async def fetch_reply():
        def send_reply(reader, writer):
            writer.write(b"accepted")
            writer.close()

        async with await asyncio.start_server(send_reply, "127.0.0.1", 0) as listener:
            reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname())
            reply = await asyncio.wait_for(reader.read(), 30)
            writer.close()
            return reply

    monkeypatch.setattr("socket.socket.accept", accept_after_error)
    loop_factory = server.build_config().get_loop_factory()
    assert loop_factory is asyncio.SelectorEventLoop
    assert asyncio.run(fetch_reply(), loop_factory=loop_factory) == b"accepted"
    assert pending_errors == []


@pytest.mark.parametrize("clock_change", [timedelta(hours=-1), timedelta(days=-365), timedelta(days=365)])
def test_beat_sweeps_every_minute_after_the_clock_changes(monkeypatch, clock_change):
    clock = SimpleNamespace(now=datetime(2030, 6, 1, 12, 0, 30, tzinfo=UTC))
    monkeypatch.setattr(app, "now", lambda: clock.now)
    assert app.conf.beat_scheduler == "destiny_site.beat:ClockChangeScheduler"
    scheduler = ClockChangeScheduler(app)
    scheduler.producer, scheduler.apply_entry = Mock(), Mock()

    def count_sweeps(duration):
        scheduler.apply_entry.reset_mock()
        end_time = clock.now + duration
        while clock.now < end_time:
            clock.now += timedelta(seconds=max(scheduler.tick(), 0.005))
        return [call.args[0].name for call in scheduler.apply_entry.call_args_list].count("sweep")

    assert count_sweeps(timedelta(minutes=3)) == 3
    clock.now += clock_change
    assert count_sweeps(timedelta(minutes=3)) in {3, 4}
