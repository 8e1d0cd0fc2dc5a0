"""What a browser shows when the server refuses or fails a request."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH
from tests.browser.chromium import PageFactory
from tests.server import ServerProcess

FAILING_TRIGGER = (
    "CREATE TRIGGER fail BEFORE UPDATE ON campaigns_campaign BEGIN SELECT RAISE(ABORT, 'x'); END"
)


def test_failed_forms_keep_their_values_and_an_oversized_upload_is_explained(browser, demo_copy, tmp_path):
    with (
        ServerProcess(demo_copy, "--demo") as site,
        closing(PageFactory(browser)) as open_page,
        closing(sqlite3.connect(demo_copy / "aldeia.sqlite3", timeout=30, autocommit=True)) as database,
    ):
        page = open_page(site.get_printed_link("GM"), PHONE_WIDTH)
        page.goto(site.build_url("/c/demo/chronicle/new/"))
        page.get_by_label("What happened").fill("The ferry sank at dawn.")
        database.execute(FAILING_TRIGGER)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("The ferry sank at dawn.")).to_be_visible()
        database.execute("DROP TRIGGER fail")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#main .lines").get_by_text("The ferry sank at dawn.")).to_have_count(1)

        page.goto(site.build_url("/c/demo/characters/"))
        page.get_by_role("link", name="Wren").first.click()
        roll_form = page.locator("#d6-roll")
        roll_form.get_by_text("Use dice from the table").click()
        roll_form.get_by_label("Their faces").fill("3 5")
        database.execute(FAILING_TRIGGER)
        roll_form.get_by_label("Their faces").press("Enter")
        expect(page.locator("#toasts")).to_contain_text("the server's log has the details")
        expect(roll_form.get_by_label("Their faces")).to_have_value("3 5")
        database.execute("DROP TRIGGER fail")

        oversized_path = tmp_path / "residents.csv"
        oversized_path.write_bytes(bytes(40_000_000))
        page.goto(site.build_url("/c/demo/settings/spreadsheets/residents/"))
        page.locator("input[type=file]").set_input_files(oversized_path)
        page.locator("form.card button.primary").click()
        expect(page.get_by_role("alert")).to_contain_text("That is 40.0 MB, and the limit is 5 MB.")
