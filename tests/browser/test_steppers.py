"""The − and + stepper buttons on a slow or failing network."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import audit_page
from tests.browser.steps import click_button, click_links

LATENCY_MS = 300
STEP_URL = "**/pools/might/gain/"
# A timer in the page keeps the rate, however slow the test's own process is.
TAP_SIX_TIMES = """async (button) => {
  const displayedValues = [];
  for (let count = 0; count < 6; count++) {
    button.click();
    displayedValues.push(Number(document.querySelector("[data-counter$=':might']").textContent));
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
  return displayedValues;
}"""


@pytest.fixture
def sheet_page(player_page):
    click_links(player_page, "'s sheet")
    player_page.wait_for_load_state()
    return player_page


def get_might(page):
    return page.locator("[data-counter$=':might']")


def get_stored_might(page):
    return int(get_might(page).get_attribute("data-value"))


def expect_stored_might(page, expected_value):
    page.wait_for_function("() => !localStorage.length")
    expect(get_might(page)).to_have_attribute("data-value", str(expected_value))
    expect(get_might(page)).to_have_text(str(expected_value))


def add_latency(page):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": LATENCY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)


def test_six_quick_taps_show_at_once_and_are_all_stored(sheet_page):
    start = get_stored_might(sheet_page)
    add_latency(sheet_page)
    # Each stored tap also sends this page a live update, which lands between later taps.
    displayed_values = sheet_page.get_by_role("button", name="Spend 1 might").evaluate(TAP_SIX_TIMES)
    assert displayed_values == [start - count for count in range(1, 7)]
    expect_stored_might(sheet_page, start - 6)

    sheet_page.get_by_label("Amount of might").fill("4")
    sheet_page.keyboard.press("Enter")
    expect(sheet_page.get_by_role("button", name="Spend 1 might")).to_be_focused()
    click_button(sheet_page, "Gain 1 might")
    expect_stored_might(sheet_page, start - 2)
    expect(sheet_page.get_by_label("Amount of might")).to_have_value("")

    sheet_page.get_by_label("Amount of might").fill("99")
    click_button(sheet_page, "Spend 1 might")
    expect(sheet_page.locator("#toasts")).to_contain_text("That costs 99 Might")
    expect_stored_might(sheet_page, start - 2)
    audit_page(sheet_page)


def test_a_failed_request_and_a_lost_response_neither_drop_nor_double_a_tap(open_page, sheet_page):
    open_page.allow_errors("503|net::ERR_")
    start = get_stored_might(sheet_page)
    sheet_page.route(
        STEP_URL, lambda route: route.fulfill(status=503, content_type="text/plain", body="Disk full.")
    )
    click_button(sheet_page, "Spend 1 might")
    expect(sheet_page.locator("#toasts")).to_contain_text("Not saved yet; trying again. Disk full.")
    sheet_page.route(STEP_URL, lambda route: (route.fetch(), route.abort()))
    click_button(sheet_page, "Spend 1 might")
    expect(get_might(sheet_page)).to_have_attribute("data-value", str(start - 2))
    expect(get_might(sheet_page)).to_have_text(str(start - 2))
    sheet_page.unroute(STEP_URL)
    expect_stored_might(sheet_page, start - 2)
    expect(sheet_page.locator("#toasts")).to_be_empty()


def test_taps_survive_closing_the_page_and_leaving_it_offline(open_page, gm_page, sheet_page):
    open_page.allow_errors("net::ERR_")
    start, sheet_url, context = get_stored_might(sheet_page), sheet_page.url, sheet_page.context
    gm_page.goto(sheet_url)
    add_latency(sheet_page)
    sheet_page.get_by_role("button", name="Spend 1 might").evaluate(
        "(button) => { for (const _ of [1, 2, 3]) button.click(); location.href = 'about:blank'; }"
    )
    expect(get_might(gm_page)).to_have_text(str(start - 3))

    sheet_page.goto(sheet_url)
    context.set_offline(True)
    click_button(sheet_page, "Spend 1 might")
    sheet_page.close()
    context.set_offline(False)
    reopened = context.new_page()
    reopened.goto(sheet_url)
    expect_stored_might(reopened, start - 4)
