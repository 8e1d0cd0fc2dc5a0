from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH, audit_page, find_overflow_errors, resize_viewport
from tests.browser.steps import click_button, click_links, get_shared_url, start_campaign, submit_form

NAME = 'K\'thal & "Sons" <3 @everyone, of the very long northern road'


def create_glaive(page):
    click_links(page, "Make a MinimalD6 character", "Play a glaive")
    page.get_by_label("Class special").select_option("spin attack*")
    concept = {"name": NAME, "descriptor": "Tough", "focus": "Guards Doors", "focus_special": "slam"}
    submit_form(page, "Make the character", **concept, might=5, cypher_1="Mending gnats")
    expect(page.get_by_text("Assign 1, 3 and 5, once each")).to_be_visible()
    audit_page(page)
    submit_form(page, "Make the character", intellect=1)


def submit_attack(page, **faces):
    page.get_by_text("Advantage, damage and table dice").click()
    submit_form(page, "Attack", **faces)


def test_from_an_empty_campaign_to_a_won_fight(empty_site, open_page):
    page = open_page(empty_site.get_printed_link("owner"))
    start_campaign(page, "MinimalD6:")
    shared = open_page(get_shared_url(page), PHONE_WIDTH)
    create_glaive(page)
    sheet = page.url

    click_links(page, "Fight")
    resize_viewport(page, PHONE_WIDTH)
    click_button(page, "Start a fight")
    submit_form(page, "Save", name="Laak", level=2)
    expect(page.locator("#odds")).to_contain_text("3d6: 70% to hit")
    page.get_by_label("With", exact=True).select_option("intellect")
    expect(page.locator("#odds")).to_contain_text("2d6: 56% to hit")
    submit_attack(page, faces="5 1")
    expect(page.get_by_role("heading", name="Laak's turn")).to_be_visible()
    submit_attack(page, faces="6", damage_faces="4 2")
    expect(shared.locator("#d6-fight")).to_contain_text("4 / 7")
    audit_page(page)
    audit_page(shared)
    submit_attack(page, faces="1 2 6")
    expect(page.get_by_text("Every enemy is taken out.")).to_be_visible()
    click_button(page, "End the fight")
    expect(page.get_by_text("All is quiet.")).to_be_visible()

    page.goto(sheet)
    page.get_by_role("button", name="3d6 for 1 damage").click()
    expect(page.locator("#rolls")).to_contain_text("at spin attack, for 1 damage")
    click_button(page, "Rest for several seconds")
    expect(page.get_by_role("button", name="Rest for several minutes")).to_be_visible()
    click_button(page, "Give a level")
    click_links(page, "Choose a special")
    page.get_by_label("What do they gain?").select_option("inept with numenera")
    click_button(page, "Take it")
    expect(page.locator("#d6-build")).to_contain_text("All crossed off")
    click_links(page, "Use a cypher or an artifact")
    expect(page.get_by_label("Mending gnats")).to_be_checked()
    audit_page(page)
    submit_form(page, "Use it", healing=2)
    expect(page.locator("#d6-health")).to_contain_text("6 / 7")
    expect(page.locator("#d6-cyphers")).to_contain_text("0 of 2")
    audit_page(page)


def test_on_a_phone_a_long_name_saves_and_a_wound_spares_what_is_being_typed(gm_page, player_page):
    player_page.goto("/c/demo/characters/d6/new/")
    click_links(player_page, "Play a glaive")
    concept = {"name": NAME, "descriptor": "Tough", "focus": "Guards Doors", "focus_special": "slam"}
    submit_form(player_page, "Make the character", **concept, cypher_1="Mending gnats")
    click_links(player_page, "Change")
    assert find_overflow_errors(player_page) == []
    submit_form(player_page, "Save", shins=3)
    player_page.get_by_text("Use dice from the table").click()
    faces = player_page.get_by_label("Their faces")
    faces.press_sequentially("3 ")

    gm_page.goto(player_page.url)
    click_button(gm_page, "Lose 1 health")
    expect(player_page.locator("#d6-health")).to_contain_text("6 / 7")
    expect(faces).to_have_value("3 ")
    expect(faces).to_be_focused()
    expect(faces).to_be_visible()
