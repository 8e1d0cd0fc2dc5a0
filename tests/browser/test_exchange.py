"""Foundry, spreadsheets, Discord and tokens, on a real server with its own Celery worker."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.checks import audit_page
from tests.browser.conftest import run_site
from tests.browser.steps import click_button, click_links
from tests.integrations.discord import fake_server
from tests.integrations.foundry import actors
from tests.server import ServerProcess


@pytest.fixture
def discord():
    with fake_server.run_fake_discord_server() as server:
        yield server


@pytest.fixture
def site(browser, demo_copy, discord):
    yield from run_site(ServerProcess(demo_copy, "--demo", ALDEIA_DISCORD_API=discord.url))


def preview_upload(page, *contents):
    files = [{"name": "file", "mimeType": "text/plain", "buffer": content} for content in contents]
    page.locator("[type=file]").set_input_files(files)
    click_button(page, "Preview")
    expect(page.get_by_role("heading", name="Before importing")).to_be_visible()


def test_a_player_brings_a_character_and_the_gm_a_spreadsheet(gm_page, player_page):
    player_page.goto("/c/demo/characters/new/")
    click_links(player_page, "Import from Foundry")
    preview_upload(player_page, actors.encode_actor(actors.build_cypher_pc(name="M" * 60)))
    player_page.get_by_label("Type", exact=True).select_option("Nano")
    expect(player_page.get_by_text("Type: Nano")).to_be_visible()
    audit_page(player_page)
    click_button(player_page, "Import")
    expect(player_page.get_by_text("Patient Nano who Counts Stars")).to_be_visible()

    click_links(gm_page, "Settings", "Spreadsheets", "Import residents")
    preview_upload(gm_page, b"Name;Community;Level\nOda;Lanternfall;12\n")
    expect(gm_page.get_by_text("Level is 12, and must be from 1 to 10.")).to_be_visible()
    click_links(gm_page, "Choose another file")
    preview_upload(gm_page, b"Name;Community;Level\nOda;Lanternfall;3\n")
    audit_page(gm_page)
    click_button(gm_page, "Import")
    expect(gm_page.get_by_text("Imported residents from 1 row")).to_be_visible()


def test_an_advance_through_the_api_reaches_discord_after_a_retry(site, gm_page, discord):
    gm_page.goto("/tokens/new/")
    gm_page.get_by_label("What it is for").fill("Clock")
    gm_page.get_by_label("It may queue tasks").check()
    click_button(gm_page, "Make it")
    headers = {"Authorization": f"Bearer {gm_page.get_by_label('Token').input_value()}"}
    audit_page(gm_page)
    gm_page.reload()
    expect(gm_page.get_by_text("was made already")).to_be_visible()
    expect(gm_page.get_by_role("button", name="Revoke Clock")).to_have_count(1)

    gm_page.goto("/c/demo/settings/discord/")
    gm_page.get_by_label("Webhook address").fill(fake_server.WEBHOOK_URL)
    click_button(gm_page, "Connect")
    site.wait_for(lambda: discord.channel, "the test post")
    audit_page(gm_page)

    gm_page.goto("/c/demo/")
    discord.enqueue_response(503)
    discord.enqueue_response(429, {"retry_after": 0.5})
    with httpx.Client(headers=headers, trust_env=False, timeout=60) as api:
        url = site.build_url("/api/v1/campaigns/demo/advance")
        api.post(url, json=api.get(url).json()["confirm"]).raise_for_status()
    expect(gm_page.get_by_text("status 503")).to_be_visible()
    site.wait_for(lambda: len(discord.channel) > 1, "the recap")
    expect(gm_page.get_by_text("status 503")).to_be_hidden()
    assert "Lanternfall" in discord.channel[1]
    assert "Vexmarrow" not in "".join(discord.channel)
    assert fake_server.WEBHOOK_TOKEN not in site.output


def test_search_results_drop_a_row_that_is_made_secret(site, gm_page, player_page):
    site.run_and_commit(
        'game.add(Community(name="Šárka’s Ford")); game.add_chronicle_entry("Šárka’s Ford trades.")'
    )
    player_page.goto("/c/demo/search/")
    player_page.get_by_role("searchbox").fill("sarka's")
    expect(player_page.get_by_text("Šárka’s Ford")).to_have_count(2)
    audit_page(player_page)
    player_page.get_by_role("searchbox").fill("sarka")
    player_page.wait_for_url("**/?q=sarka")

    gm_page.goto("/c/demo/search/?q=sarka")
    gm_page.goto(gm_page.get_by_role("link", name="Šárka’s Ford").get_attribute("href") + "edit/")
    gm_page.get_by_label("Secret", exact=True).check()
    click_button(gm_page, "Save")
    expect(player_page.get_by_text("Nothing has those words")).to_be_visible()
    expect(player_page.get_by_role("searchbox")).to_have_value("sarka")
