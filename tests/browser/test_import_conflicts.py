"""Resolving a merge conflict in the import preview of a Foundry actor and of a spreadsheet."""

from playwright.sync_api import expect

from tests.browser.checks import audit_page
from tests.browser.steps import click_button
from tests.browser.test_exchange import preview_upload
from tests.integrations.foundry import actors


def test_the_gm_settles_a_clash_in_each_preview(gm_page):
    gm_page.set_viewport_size({"width": 360, "height": 740})
    gm_page.goto("/c/demo/settings/spreadsheets/")
    download = gm_page.evaluate("fetch('residents/export.csv').then(response => response.text())")
    header, first_row = download.splitlines()[:2]
    for name in ("Odalie", "Perpetua"):
        gm_page.goto("/c/demo/settings/spreadsheets/residents/")
        preview_upload(gm_page, f"{header}\n{name},{first_row.partition(',')[2]}\n".encode())
        if name == "Perpetua":
            expect(gm_page.get_by_label("Here: Odalie")).to_be_checked()
            gm_page.get_by_label("The file: Perpetua").check()
            audit_page(gm_page)
        click_button(gm_page, "Import")
        expect(gm_page.get_by_text("Imported residents from 1 row")).to_be_visible()

    gm_page.goto("/c/demo/characters/foundry/")
    preview_upload(gm_page, actors.encode_actor(actors.build_cypher_community() | {"name": "Lanternfall"}))
    gm_page.get_by_label("Foundry: A moot").check()
    expect(gm_page.get_by_text("→ A moot")).to_be_visible()
    audit_page(gm_page)
    click_button(gm_page, "Import")
    expect(gm_page.get_by_text("A moot")).to_be_visible()
