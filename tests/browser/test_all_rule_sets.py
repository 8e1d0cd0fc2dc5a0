import json

from playwright.sync_api import expect

from tests.browser.steps import click_button, click_links

MONTH_COUNT = 10
DUMP_ROWS_CODE = """
    import json
    from django.apps import apps
    from campaigns.models import Row
    models = [model for model in apps.get_models() if issubclass(model, Row)]
    print(json.dumps({m._meta.label: list(m.objects.order_by("pk").values()) for m in models}, default=str))
"""


def dump_rows(site):
    return json.loads(site.run_python(DUMP_ROWS_CODE))


def queue_scavenging(page, character):
    click_links(page, "Tasks", f"Queue a task for {character}", "Scavenge Iotum")
    page.locator("form .primary").click()


def test_a_year_with_every_rule_set_on_is_undone_exactly(site, gm_page, player_page, shared_page):
    hero = min(row["name"] for row in dump_rows(site)["characters.Character"] if row["system"] != "cypher")
    queue_scavenging(gm_page, hero)
    before = dump_rows(site)
    assert set(before["campaigns.World"][0]["rule_sets"]) == {
        "destiny",
        "settlements",
        "morale",
        "minimal_d6",
    }
    date = shared_page.locator(".masthead [data-flash]")
    first_day = date.inner_text()

    click_links(gm_page, "Home")
    for _ in range(MONTH_COUNT):
        click_links(gm_page, "Advance a month")
        expect(gm_page.get_by_text("Morale Check in Lanternfall")).to_be_visible()
        click_button(gm_page, "Confirm")
        expect(gm_page.locator("#advance")).to_be_visible()
    day, year = first_day.rsplit(" ", 1)
    expect(date).to_have_text(f"{day} {int(year) + 1}", ignore_case=True)
    after = dump_rows(site)
    assert any(line["text"].startswith(f"{hero} finishes") for line in after["campaigns.ChronicleEntry"])
    assert after["settlements.Trouble"] != before["settlements.Trouble"]
    assert "Vexmarrow" not in shared_page.content() + player_page.content()

    click_links(gm_page, "Ledger")
    gm_page.get_by_role("link", name="Undo", exact=True).nth(MONTH_COUNT - 1).click()
    gm_page.locator("#main").get_by_role("button", name="Undo").click()
    expect(date).to_have_text(first_day, ignore_case=True)
    assert dump_rows(site) == before
