"""The main workflow on data written by the last release, with 300 ms of network latency."""

import pytest
from playwright.sync_api import expect

from tests.archive.released_data import RELEASED_SOURCES
from tests.browser.checks import PHONE_WIDTH
from tests.browser.steps import click_button, click_links, get_shared_url
from tests.browser.test_main_job import create_account
from tests.server import ServerProcess

LATENCY_MS = 300
PRINT_SIGN_IN_PATH = """
from accounts import links
campaign = Campaign.objects.get()
gm = User.objects.get(username="demo-gm")
print(links.create_link_path(Link.Purpose.SIGN_IN, gm, campaign.get_absolute_url()))
"""


@pytest.fixture(params=RELEASED_SOURCES)
def any_site(request, browser, tmp_path):
    RELEASED_SOURCES[request.param](tmp_path)
    with ServerProcess(tmp_path) as site:
        yield site
        assert "Traceback" not in site.log.read_text()


def add_latency(page):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": LATENCY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)
    return page


def expect_month(pages, month):
    for page in pages:
        expect(page.locator(".masthead")).to_contain_text(f"Month {month}, day 1, year 3")


def test_a_month_is_advanced_undone_and_redone_around_a_newcomer(any_site, open_page):
    gm = add_latency(open_page(any_site.build_url(any_site.run_python(PRINT_SIGN_IN_PATH).strip())))
    shared = add_latency(open_page(get_shared_url(gm), PHONE_WIDTH))
    click_links(gm, "Advance a month")
    click_button(gm, "Confirm")
    expect_month([gm, shared], 3)

    click_links(gm, "People")
    click_button(gm, "Make an invite link")
    player = add_latency(open_page(gm.get_by_label("Invite link").input_value(), PHONE_WIDTH))
    create_account(player, "newcomer", "Join the campaign")
    click_links(player, "Make a character")
    player.get_by_label("Name", exact=True).fill("Pim")
    player.get_by_label("Type").select_option("glaive")
    click_button(player, "Save")
    click_links(player, "Queue a task", "Gain Experience")
    player.locator("main button.primary").click()
    expect(shared.locator("#doing")).to_contain_text("Pim Gain Experience")

    click_links(gm, "Ledger")
    click_links(gm.get_by_role("listitem").filter(has_text="Advanced 1 month").first, "Undo")
    expect(gm.locator("#kept")).to_contain_text("Keeps 2 later changes")
    click_button(gm, "Undo")
    expect_month([gm, player, shared], 2)
    expect(shared.locator("#doing")).to_contain_text("Pim Gain Experience")

    click_button(gm.locator("#latest"), "Redo")
    expect_month([gm, player, shared], 3)
    expect(player.locator("[id^=queue-]")).to_contain_text("Gain Experience")
