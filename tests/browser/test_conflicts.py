import re

from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH, audit_page

# Two PCs who can each ease a difficulty 4 task to 0, and a second player for one of them.
SETUP_CODE = """
from accounts import links
from accounts.models import Link, User
game.add(Community(name="Thawl", base_rank=2, standing="neighbour"))
membership = game.campaign.memberships.create(user=User.objects.create_user("second"), role="player")
game.first(Character, name="Dorrun").player_id = membership.pk
for pc in game.all(Character):
    pc.might = pc.speed = pc.intellect = 30
print(links.create_link_path(Link.Purpose.SIGN_IN, membership.user, "/c/demo/"))
"""


def click_button(page, name):
    page.get_by_role("button", name=name).click()


def click_gm_command(page, name):
    # The GM's buttons ignore a second click within the double-click interval.
    page.wait_for_timeout(650)
    page.locator("#command").get_by_role("button", name=name).click()


def plan_raid(page):
    page.goto("/c/demo/conflicts/new/")
    page.get_by_label("Name").fill("The raid on Thawl")
    allies = page.get_by_role("group", name="Allies")
    allies.get_by_label("Lanternfall").uncheck()
    allies.get_by_label("Thawl").check()
    click_button(page, "Draw up the sides")
    page.get_by_role("link", name="Add a force").first.click()
    page.get_by_role("link", name="Horde or army").click()
    page.get_by_label("Name").fill("Blood barms")
    page.get_by_label("The creatures' level").fill("3")
    expect(page.locator(".preview")).to_contain_text("Rank 3")
    click_button(page, "Save")


def test_a_gm_and_two_phones_fight_off_a_horde(site, open_page, gm_page, player_page, shared_page):
    second_page = open_page(site.build_url(site.run_and_commit(SETUP_CODE).strip()), PHONE_WIDTH)
    plan_raid(gm_page)
    expect(gm_page.locator(".fate")).to_contain_text("Thawl falls in exchange 4")
    expect(gm_page.locator(".rescues")).to_contain_text("+1 damage")
    expect(shared_page.get_by_text("Blood barms")).to_have_count(0)
    click_gm_command(gm_page, "Start the conflict")
    barms = shared_page.locator(".force", has_text="Blood barms").locator("[data-pool=health]")
    expect(barms).to_have_text("9 / 9")

    for exchange, remaining_health in enumerate((6, 3, 0), 1):
        expect(player_page.get_by_text(f"Exchange {exchange} · difficulty 4")).to_be_visible()
        click_button(player_page, "Rally")
        expect(player_page.locator(".odds")).to_contain_text("45%")
        player_page.get_by_label("2", exact=True).check()
        player_page.get_by_label("Assets").fill("2")
        expect(player_page.locator(".odds")).to_contain_text("100%")
        click_button(player_page, "Roll")
        expect(second_page.get_by_text(f"Exchange {exchange} · difficulty 4")).to_be_visible()
        click_button(second_page, "Fortify")
        second_page.get_by_label("1", exact=True).check()
        expect(second_page.locator(".odds")).to_contain_text("60%")
        click_button(second_page, "Roll")
        expect(second_page.locator(".declared")).to_contain_text(re.compile(r"\d+ against 9"))
        expect(gm_page.locator("#command")).to_contain_text(re.compile(r"2 of \d PCs ready"))
        click_gm_command(gm_page, f"Resolve exchange {exchange}")
        expect(barms).to_have_text(f"{remaining_health} / 9")

    expect(shared_page.get_by_text("Thawl held and Blood barms scattered.")).to_be_visible()
    click_gm_command(gm_page, "Close the conflict")
    expect(player_page.get_by_role("heading", name="How it went")).to_be_visible()


def test_a_double_tap_resolves_one_exchange_and_the_pages_are_accessible(
    site, gm_page, player_page, shared_page
):
    site.run_and_commit('game.add(Community(name="Ford", base_rank=1))')
    gm_page.get_by_role("link", name="Look it over and start").filter(has_text="The siege of").click()
    expect(gm_page.locator(".fate")).to_contain_text("Lanternfall falls")
    expect(gm_page.locator(".rescues")).to_be_visible()
    click_gm_command(gm_page, "Start the conflict")
    gm_page.wait_for_timeout(650)
    gm_page.get_by_role("button", name="Resolve exchange 1").dblclick(delay=120)
    expect(shared_page.get_by_role("heading", name="Exchange 1")).to_be_visible()
    gm_page.wait_for_timeout(650)
    expect(gm_page.get_by_role("button", name="Resolve exchange 2")).to_be_visible()
    for page in (gm_page, player_page, shared_page):
        audit_page(page)
    expect(gm_page.locator("#hands")).to_be_in_viewport(ratio=1)
    table_page = gm_page.context.new_page()
    table_page.goto(gm_page.url)
    table_page.get_by_role("link", name="Table").click()
    for page in (shared_page, table_page):
        blocks = page.locator("[id^=block-]")
        besieged = page.get_by_role("heading", name="Lanternfall", exact=True)
        expect(blocks.filter(has=besieged).locator(".stats")).to_be_hidden()
        expect(blocks.filter(has_not=besieged).locator(".stats")).to_be_visible()
        expect(page.locator(".force").locator(".meter.infrastructure")).to_be_visible()
    player_page.set_viewport_size({"width": PHONE_WIDTH, "height": 560})
    click_button(player_page, "Sabotage")
    player_page.locator(".odds").wait_for()
    roll, tabs = (player_page.locator(name).bounding_box() for name in ("button.primary", ".tabs"))
    assert roll["y"] + roll["height"] <= tabs["y"]
    audit_page(player_page)
    for path in (
        "new/",
        "bestiary/",
        "bestiary/new/horde/",
        "what-if/",
        "compare/?contest=trade&actor=rank-1&opponent=rank-1",
    ):
        gm_page.goto(f"/c/demo/conflicts/{path}")
        audit_page(gm_page)


def test_the_second_half_of_a_double_tap_is_ignored_however_late_it_is_handled(gm_page):
    gm_page.get_by_role("link", name="Look it over and start").filter(has_text="The siege of").click()
    click_gm_command(gm_page, "Start the conflict")
    click_gm_command(gm_page, "Resolve exchange 1")
    renumbered = gm_page.get_by_role("button", name="Resolve exchange 2")
    renumbered.hover()
    gm_page.wait_for_timeout(650)
    posts = []
    gm_page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    gm_page.mouse.down(click_count=2)
    gm_page.mouse.up(click_count=2)
    gm_page.wait_for_timeout(650)
    assert posts == []
    renumbered.click()
    expect(gm_page.get_by_role("button", name="Resolve exchange 3")).to_be_visible()
