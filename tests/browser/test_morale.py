from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH, audit_page
from tests.browser.steps import click_button, click_links, get_shared_url, start_campaign, submit_form

RECRUIT_NAME = 'K\'thal & "Sons" <3 @everyone, of the very long northern road'


def fail_morale_check(page):
    for need, faces in (("Fed", "5 5"), ("Clothed", "5 5"), ("Morale", "1 2")):
        click_links(page, f"Type dice for {need}")
        submit_form(page, "Roll", faces=faces)


def test_from_an_empty_campaign_to_a_remnant(empty_site, open_page):
    gm = open_page(empty_site.get_printed_link("owner"))
    start_campaign(gm, "Morale and recruitment")
    shared = open_page(get_shared_url(gm), PHONE_WIDTH)

    click_links(gm, "Characters", "New character")
    submit_form(gm, "Save", name="Isa")
    click_links(gm, "Isa", "Set scores")
    submit_form(gm, "Save", influence=1, new_skill_0="Barter", new_level_0=3)
    click_links(gm, "Morale", "New group")
    submit_form(gm, "Save", name="The Lamplighters")
    click_links(gm, "Numbers")
    submit_form(gm, "Save", cohort=11)
    expect(shared.get_by_text("12 of 13")).to_be_visible()
    click_links(gm, "Isa", "Edit")
    gm.get_by_label("Is a recognised leader").check()
    click_button(gm, "Save")

    click_links(gm, "Morale", "New NPC")
    submit_form(gm, "Save", name=RECRUIT_NAME)
    click_links(gm, RECRUIT_NAME, "Make an offer")
    gm.get_by_label("Skill").fill("Barter")
    expect(gm.locator("#odds .chance")).to_have_text("83%")  # 5 or more on 2d6
    submit_form(gm, "Roll", faces="6 7")
    expect(gm.get_by_text("A d6 cannot show 7.")).to_be_visible()
    audit_page(gm)
    submit_form(gm, "Roll", faces="5 5")
    audit_page(gm)
    click_button(gm, "Take as apprentice")
    click_button(gm, "Raise reason")
    expect(gm.get_by_role("button", name="Raise acumen")).to_have_count(0)
    click_links(gm, "Train")
    gm.get_by_label("Barter, to +2").check()
    click_button(gm, "Begin")

    click_links(gm, "The Lamplighters")
    expect(shared.get_by_text("Untested")).to_be_visible()
    expect(gm.locator("#roles").get_by_text("Short")).to_have_count(2)
    click_button(gm, "Balance")
    expect(gm.locator("#roles").get_by_text("Short")).to_have_count(0)
    click_button(gm, "Roll Morale")
    expect(gm.locator("#checks li")).to_have_count(1)
    click_button(gm, "Undo")
    expect(gm.locator("#checks")).to_have_count(0)
    click_links(gm, "Home", "A week")
    expect(gm.get_by_text("Morale Check in The Lamplighters")).to_be_visible()
    click_links(gm, "Cancel", "Worksheet")

    fail_morale_check(gm)
    expect(gm.locator("#departures")).to_contain_text("3 from The Lamplighters")
    audit_page(gm)
    click_button(gm, "Stop all")
    expect(gm.locator("#departures")).to_have_count(0)
    fail_morale_check(gm)
    fail_morale_check(gm)
    expect(shared.get_by_text("Dissolving")).to_be_visible()
    audit_page(gm)
    click_links(gm, "Rally")
    submit_form(gm, "Roll", faces="6 6")
    click_button(gm, "Let them go")
    expect(shared.get_by_text("10 of 13")).to_be_visible()
    expect(gm.locator("#roster")).to_contain_text(RECRUIT_NAME)
