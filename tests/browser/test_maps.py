from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH, audit_page
from tests.maps.conftest import build_image_upload


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()


def get_marker(page, name):
    return page.locator(".marker", has_text=name)


def get_view_box(page):
    expect(page.locator(".slide")).to_have_css("transform", "matrix(1, 0, 0, 1, 0, 0)")
    return [float(number) for number in page.locator(".sheet").get_attribute("viewBox").split()]


def test_moving_things_by_mouse_and_keyboard_shows_on_the_shared_page(gm_page, shared_page):
    page = gm_page
    shared_page.get_by_text("Map of Lanternfall").click()
    expect(get_marker(shared_page, "Dew condenser")).to_contain_class("marker installation")
    expect(get_marker(shared_page, "Dew condenser")).not_to_contain_class("clashing")
    shared_page.get_by_role("button", name="Zoom in").click()
    zoomed = get_view_box(shared_page)
    page.goto("/c/demo/map/")

    condenser, beacon = (
        get_marker(page, name).locator(".pin circle") for name in ("Dew condenser", "Dusk beacon")
    )
    x, y = get_center(beacon)
    drag_mouse(page, get_center(condenser), (x + 30, y + 30))
    expect(page.locator("#selection")).to_contain_text("needs 180")
    expect(get_marker(shared_page, "Dew condenser")).to_contain_class("clashing")
    assert get_view_box(shared_page) == zoomed
    assert "Vexmarrow" not in shared_page.content()
    audit_page(page)
    audit_page(shared_page)

    page.get_by_role("button", name="Move to the nearest safe site").click()
    expect(page.locator("#selection")).to_contain_text("Clear of every field")

    get_marker(page, "Granary").focus()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect(get_marker(shared_page, "Granary")).to_have_attribute("transform", "translate(-140 0)")
    expect(get_marker(page, "Granary")).to_be_focused()
    page.get_by_role("button", name="Undo").click()
    expect(get_marker(page, "Granary")).to_have_attribute("transform", "translate(-150 -50)")


def test_drawing_placing_and_a_picture(site, gm_page):
    page = gm_page
    site.run_and_commit('game.add(Structure(community=game.first(Community), name="Hen house"))')
    page.goto("/c/demo/map/")
    walls, roads = (page.locator(f".terrain.{kind}").count() for kind in ("wall", "road"))
    page.get_by_role("button", name="Wall", exact=True).click()
    for x in (40, 120, 200):
        page.locator(".sheet").click(position={"x": x, "y": 20})
    page.get_by_role("button", name="Finish").click()
    expect(page.locator(".terrain.wall")).to_have_count(walls + 1)

    page.get_by_text("Walls, roads and areas").click()
    page.get_by_role("link", name="An unnamed wall").last.click()
    corner, wall = page.get_by_role("button", name="Corner 2"), page.locator(".terrain.selected")
    path, (x, y) = wall.get_attribute("d"), get_center(corner)
    drag_mouse(page, (x, y), (x, y + 40))
    expect(wall).not_to_have_attribute("d", path)

    page.get_by_role("button", name="Road", exact=True).press("Enter")
    for key in ("Space", "Shift+ArrowRight", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".terrain.road")).to_have_count(roads + 1)

    page.get_by_role("button", name="Place Hen house").click()
    expect(get_marker(page, "Hen house")).to_be_focused()

    page.get_by_role("link", name="Picture").click()
    page.get_by_label("Picture").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": build_image_upload().read()}
    )
    with page.expect_response("**/picture.webp?*") as picture:
        page.get_by_role("button", name="Save").click()
    assert picture.value.ok


def test_a_phone_pans_pinches_and_taps(site, open_page):
    page = open_page(site.get_printed_link("Player"), PHONE_WIDTH, has_touch=True)
    page.goto("/c/demo/map/")
    get_marker(page, "Dusk beacon").locator(".pin circle").tap()
    expect(page.locator("#selection")).to_contain_text("150")
    cdp_session, (x, y) = page.context.new_cdp_session(page), get_center(page.locator(".sheet"))

    def send_touch_gesture(*frames):
        for kind, x_offsets in zip(["touchStart", "touchMove", "touchEnd"], [*frames, []], strict=True):
            points = [{"id": index, "x": x + x_offset, "y": y} for index, x_offset in enumerate(x_offsets)]
            cdp_session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    left, _, width, _ = get_view_box(page)
    send_touch_gesture([0], [-60])
    assert get_view_box(page)[0] > left
    send_touch_gesture([-30, 30], [-60, 60])
    assert round(width / get_view_box(page)[2], 1) == 2


def test_a_tap_on_the_planners_map_chooses_the_site(gm_page):
    page = gm_page
    page.goto("/c/demo/search/")
    page.get_by_role("searchbox").fill("turret")
    page.get_by_role("link").filter(has_text="plan").filter(has_text="Level").first.click()
    get_marker(page, "Dusk beacon").locator(".pin circle").click()
    expect(page.locator("#id_x")).to_have_value("-170")
    expect(page.locator(".proposed")).to_have_attribute("transform", "translate(-170 -200)")
    expect(page.get_by_text("Dusk beacon is 60 ft away").first).to_be_visible()


def test_maps_on_a_phone_stay_live_with_their_top_edge_off_screen(gm_page, player_page, shared_page):
    shared_page.get_by_text("Map of Lanternfall").click()
    player_page.goto("/c/demo/workshop/plans/lightning-turret/")
    player_page.get_by_label("Level", exact=True).fill("5")
    player_page.locator("#id_x").fill("300")
    player_page.locator("#id_y").fill("20")
    expect(player_page.locator(".proposed .reach")).to_have_attribute("r", "50")
    for page in (player_page, shared_page):
        expect(get_marker(page, "Dusk beacon")).to_have_count(1)
        page.set_viewport_size({"width": 360, "height": 400})
        page.locator(".window").evaluate("map => scrollBy(0, map.getBoundingClientRect().top + 80)")
        assert page.locator(".window").bounding_box()["y"] < -50

    beacon_id = get_marker(shared_page, "Dusk beacon").get_attribute("data-key")
    community_id = shared_page.locator("map-viewer").get_attribute("id").removeprefix("viewer-")
    gm_page.goto(f"/c/demo/communities/{community_id}/has/structures/{beacon_id}/")
    gm_page.get_by_label("Secret").check()
    gm_page.get_by_role("button", name="Save").click()

    for page in (player_page, shared_page):
        expect(get_marker(page, "Dusk beacon")).to_have_count(0)
        expect(get_marker(page, "Dew condenser")).to_have_count(1)
    expect(player_page.locator(".proposed")).to_have_attribute("transform", "translate(300 20)")
    expect(player_page.locator(".proposed .reach")).to_have_attribute("r", "50")
