from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH, audit_page
from tests.browser.steps import click_button, click_links, get_shared_url, start_campaign, submit_form

NAME = 'K\'thal & "Sons" <3 @everyone, on the very long northern road'


def generate_and_keep_settlement(page):
    click_button(page, "Roll a settlement")
    rolled = page.locator("#part-name .number").inner_text()
    page.get_by_label("Lock the name").check()
    click_button(page, "Reroll all that is not locked")
    expect(page.locator("#toasts")).to_contain_text("Rerolled the unlocked parts")
    expect(page.locator("#part-name .number")).to_have_text(rolled)
    audit_page(page)
    click_button(page, "Keep it")
    expect(page.locator("#status")).to_be_visible()
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("Tier").select_option("Tier I")
    submit_form(page, "Save", name=NAME, status=-1)


def test_from_an_empty_campaign_to_an_unstable_settlement(empty_site, open_page):
    page = open_page(empty_site.get_printed_link("owner"))
    start_campaign(page, "Settlements:")
    shared = open_page(get_shared_url(page), PHONE_WIDTH)
    generate_and_keep_settlement(page)

    click_button(page, "Visit")
    click_button(page, "Explore")
    expect(page.locator("#tension")).to_contain_text("1 of 6")
    expect(shared.locator("#settlements")).to_contain_text(page.locator("#log .aloud").inner_text())

    page.get_by_text("Use dice from the table").click()
    page.locator("[name=tension]").fill("9")
    page.get_by_role("button", name="Act recklessly").click()
    expect(page.get_by_text("A d6 cannot show 9.")).to_be_visible()
    page.locator("[name=tension]").fill("1")
    page.locator("[name=complication]").fill("5")
    page.get_by_role("button", name="Act recklessly").click()
    expect(page.locator("#log")).to_contain_text("A trouble shows itself")
    expect(page.locator("[name=tension]")).to_have_value("")
    audit_page(page)

    click_links(page, "About this place")
    for marks in (1, 2, 3, 0):
        click_button(page, "Impede")
        expect(page.locator("#troubles")).to_contain_text(f"{marks} of 4 marks")
    expect(page.locator(".title")).to_contain_text("Unstable")
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    expect(page.locator("#troubles")).to_contain_text("3 of 4 marks")
    click_links(page, "Home", "Advance a month")
    click_button(page, "Confirm")
    expect(shared.locator("#settlements")).to_contain_text("falls to Tier 0")
    audit_page(shared)
