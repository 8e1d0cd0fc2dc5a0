from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH, audit_page
from tests.browser.steps import click_button, click_links, submit_form


def test_a_place_is_renamed_abandoned_and_revived_on_a_phone(site, open_page):
    page = open_page(site.get_printed_link("GM"), PHONE_WIDTH)
    page.goto("/c/demo/communities/")
    click_links(page, "Lanternfall")
    click_button(page, "Roll its streets")
    page.wait_for_url("**/settlements/**")
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("Tier").select_option("Abandoned")
    submit_form(page, "Save", name="Dimfall")
    expect(page.locator("[data-fate]")).to_contain_text("Ghost town")
    audit_page(page)

    click_links(page, "Open its stat block", "Roster")
    expect(page.get_by_role("heading", level=1)).to_have_text("Dimfall")
    expect(page.locator("[data-fate]")).to_contain_text("Ghost town")
    click_button(page, "Revive")
    expect(page.locator("#vitals")).to_contain_text("Next Morale Check")

    page.goto("/c/demo/communities/")
    click_links(page, "Dimfall")
    health = page.locator("[data-stat=health] [data-counter]")
    before = int(health.inner_text())
    page.get_by_label("Amount of health").fill("2")
    click_button(page, "1 damage to health")
    expect(health).to_have_text(str(before - 2))
    audit_page(page)

    page.goto("/c/demo/settlements/")
    page.locator("#visits a").first.click()
    expect(page.locator("#log")).to_contain_text("Dorrun refuses the toll")
    audit_page(page)
