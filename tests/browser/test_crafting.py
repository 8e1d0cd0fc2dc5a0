from playwright.sync_api import expect

from tests.browser.checks import DESKTOP_WIDTH, PHONE_WIDTH, audit_page, resize_viewport


def get_damage_stat(page):
    return page.locator(".stat", has_text="Damage").first.locator(".number")


def test_a_turret_is_planned_on_a_phone_and_raises_the_damage_on_the_shared_page(
    player_page, gm_page, shared_page
):
    page, before = player_page, int(get_damage_stat(shared_page).inner_text())
    page.goto("/c/demo/workshop/")
    page.get_by_role("link", name="Lightning turret").click()
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Difficulty 4")
    page.get_by_label("Assets").fill("2")
    expect(verdict).to_contain_text("Difficulty 2")

    page.locator(".marker", has_text="Dew condenser").locator(".pin circle").click()
    expect(page.locator("#difficulty")).to_contain_text("Reactive fields")
    page.get_by_label("Level", exact=True).fill("5")
    expect(page.locator(".proposed .reach")).to_have_attribute("r", "50")
    audit_page(page)
    page.get_by_role("button", name="Use the nearest safe site").click()
    expect(verdict).to_contain_text("Difficulty 3")
    page.get_by_role("button", name="Start work").click()
    expect(page.locator("#main")).to_contain_text("Subtask 1 of 3")
    expect(shared_page.locator("#projects")).to_contain_text("Lightning turret")

    gm_page.get_by_role("link", name="Advance a month").click()
    gm_page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#main")).to_contain_text("Ketta finishes Lightning turret")
    expect(get_damage_stat(shared_page)).to_have_text(str(before + 1))
    page.goto("/c/demo/map/")
    expect(page.locator(".marker.installation", has_text="Lightning turret")).not_to_contain_class("clashing")


def test_an_open_planner_follows_the_stock_and_keeps_what_was_typed(site, player_page, gm_page):
    site.run_and_commit("""
        from characters.services import stock
        ketta, dorrun = (game.first(Character, name=name) for name in ("Ketta", "Dorrun"))
        for holder in (ketta, game.first(Community, name="Lanternfall")):
            stock.remove_stock(game, holder, "io", stock.get_stock(game, holder).get("io", 0), "Lost")
        stock.add_stock(game, dorrun, "io", 50, "Found")
    """)
    page, url = player_page, "/c/demo/workshop/plans/lightning-turret/"
    page.goto(url)
    expect(page.locator("#donors")).to_contain_text("Dorrun has all that is missing")
    start = page.get_by_role("button", name="Start work")
    expect(start).not_to_contain_class("primary")
    audit_page(page)
    page.get_by_label("Assets").fill("2")
    gm_page.goto(url)
    gm_page.get_by_role("link", name="Hand over from Dorrun").click()
    audit_page(gm_page)
    gm_page.get_by_role("button", name="Give").click()
    expect(start).to_contain_class("primary")
    expect(page.locator(".verdict")).to_contain_text("Difficulty 2")
    expect(page.get_by_label("Assets")).to_have_value("2")

    page.reload()
    gm_page.get_by_role("button", name="Undo").click()
    expect(start).not_to_contain_class("primary")
    page.get_by_label("Assets").fill("1")
    expect(page.locator(".verdict")).to_contain_text("Difficulty 3")


def test_a_toast_stays_clear_of_the_planners_bar(player_page):
    page = player_page
    page.goto("/c/demo/workshop/plans/")
    audit_page(page)
    page.get_by_label("Search the plans").fill("force dome")
    page.get_by_role("link", name="Force dome").click()
    page.get_by_role("link", name="Learn it").click()
    page.get_by_role("button", name="Learn it").click()
    page.locator(".verdict").wait_for()
    for width in (PHONE_WIDTH, DESKTOP_WIDTH):
        resize_viewport(page, width)
        toast, bar = (page.locator(name).bounding_box() for name in (".toast", ".verdict"))
        assert toast["y"] + toast["height"] <= bar["y"]


def test_a_site_is_moved_into_a_field_and_out_again(player_page):
    page = player_page
    page.goto("/c/demo/workshop/")
    page.locator("#projects").get_by_role("link", name="Rain caller").click()
    page.get_by_role("link", name="Move the site").click()
    page.locator(".marker", has_text="Dew condenser").locator(".pin circle").click()
    audit_page(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#main .sums")).to_contain_text("Reactive fields")
    page.get_by_role("link", name="Move the site").click()
    page.get_by_role("button", name="Move to the nearest safe site").click()
    expect(page.locator("#main .sums")).not_to_contain_text("Reactive fields")


def test_a_job_of_hours_is_rolled_at_the_table(gm_page):
    page = gm_page
    page.goto("/c/demo/workshop/")
    page.locator("#projects").get_by_role("link", name="Ray emitter").click()
    for subtask in (2, 3):
        page.get_by_label("Your own d20").fill("18")
        page.get_by_role("button", name=f"Roll subtask {subtask}").click()
        expect(page.locator("#main")).to_contain_text(f"Oshune passes subtask {subtask}")
    expect(page.locator("#main")).to_contain_text("Oshune finishes Ray emitter")
    audit_page(page)


def test_of_eight_who_spend_the_last_unit_at_once_one_gets_it(gm_page):
    gm_page.goto("/c/demo/workshop/stock/")
    gm_page.get_by_role("link", name="Give from Lanternfall").click()
    gm_page.get_by_label("Plan seed (has 1)").fill("1")
    gm_page.get_by_label("To", exact=True).select_option(label="Ketta")
    given = gm_page.evaluate("""() => {
      const body = new FormData(document.querySelector("main form"));
      const send = () => fetch(location.href, { method: "POST", body }).then((reply) => reply.redirected);
      return Promise.all(Array.from({ length: 8 }, send));
    }""")
    assert sorted(given) == [False] * 7 + [True]


def test_the_api_page_works_under_the_content_security_policy(gm_page):
    page = gm_page
    page.goto("/api/v1/docs")
    expect(page.get_by_text("Assess a crafting project")).to_be_visible()
    audit_page(page)
    page.get_by_text("Assess a crafting project").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"hours": 868')
