"""Chromium against the real server. Django's `live_server` would bypass the live streams."""

from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.checks import PHONE_WIDTH
from tests.browser.chromium import TIMEOUT_MS, PageFactory, launch_chromium
from tests.server import ServerProcess
from tests.skip_markers import skip_if_program_missing

expect.set_options(timeout=TIMEOUT_MS)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("browser")


# Not for the whole session: Django refuses queries while Playwright's event loop runs.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        with skip_if_program_missing():
            chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


def run_site(site):
    """Yield `site` while it runs, then assert that it logged no server error."""
    with site:
        yield site
        assert "Internal Server Error" not in site.output, site.output


@pytest.fixture
def site(browser, demo_copy):
    """A server with a copy of the demo that this test may change."""
    yield from run_site(ServerProcess(demo_copy, "--demo"))


@pytest.fixture
def empty_site(browser, tmp_path):
    """A server with an empty data directory."""
    yield from run_site(ServerProcess(tmp_path / "empty"))


@pytest.fixture
def open_page(browser, request):
    """`open_page(url, width)` opens a page in a new browser context. A console error fails the test."""
    # Servers start first so that they stop last: a page that loses its stream logs an error.
    for name in {"site", "empty_site", "any_site"} & set(request.fixturenames):
        request.getfixturevalue(name)
    page_factory = PageFactory(browser)
    yield page_factory
    assert page_factory.close() == []


@pytest.fixture
def gm_page(site, open_page):
    return open_page(site.get_printed_link("GM"))


@pytest.fixture
def player_page(site, open_page):
    return open_page(site.get_printed_link("Player"), PHONE_WIDTH)


@pytest.fixture
def shared_page(site, open_page):
    return open_page(site.get_printed_link("Shared page"), PHONE_WIDTH)
