"""A map with 500 items: its response time, and Chromium's frame time while dragging it."""

from statistics import mean

from playwright.sync_api import sync_playwright

from communities.models import Structure
from communities.rules.structures import Kind
from maps.services import sites
from tests.browser.chromium import launch_chromium
from tests.fixtures import CampaignFixture

ITEM_COUNT, COLUMN_COUNT, SPACING_FEET = 500, 25, 70
FRAME_COUNT = 120
# Dispatches one input event per animation frame, and returns the frame durations.
DRAG_SCRIPT = """async ([x, y, frames, kind]) => {
  const sheet = document.querySelector(".sheet"), times = [];
  for (let frame = 0; frame <= frames; frame++) {
    const at = { bubbles: true, clientX: x + 80 * Math.sin(frame / 15), clientY: y + frame };
    if (kind === "wheel") sheet.dispatchEvent(new WheelEvent(kind, { ...at, deltaY: -4 }));
    if (kind === "pointermove") sheet.dispatchEvent(new PointerEvent(kind, { ...at, pointerId: 1 }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def run_benchmark(runner):
    campaign_fixture = CampaignFixture("Crowded")
    town = create_crowded_community(campaign_fixture)
    url = campaign_fixture.build_url("maps:map", town)
    runner.measure_page("The demo's map", "/c/demo/map/")
    runner.measure_page(f"A map of {ITEM_COUNT} items", url, username="gm", limit=None)
    game = campaign_fixture.load_game()
    runner.measure_action(
        "Interference at one site among them",
        lambda: sites.compute_interference(game, town, 800, 700, 0, 6, 30),
        limit=40,
    )
    runner.measure_action(
        "The nearest safe site from their middle",
        lambda: sites.find_nearest_safe_site(game, town, 800, 700, 0, 6, 30),
    )
    session = runner.create_client("gm").cookies["sessionid"]
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": runner.site.build_url()}])
        page.goto(runner.site.build_url(url))
        idle_frame_ms = measure_frame_time(page, (0, 0), "none")
        box = page.locator(".marker .footprint").nth(ITEM_COUNT // 2 + 12).bounding_box()
        sheet = page.locator(".sheet").bounding_box()
        item_point, background_point = (
            (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2),
            (sheet["x"] + 4, sheet["y"] + 4),
        )
        for label, start, kind, limit in (
            ("panning", background_point, "pointermove", 2),
            ("dragging an item", item_point, "pointermove", 2),
            ("zooming", background_point, "wheel", 2),
        ):
            page.goto(runner.site.build_url(url))
            before = page.locator(".window").inner_html()
            frame_ms = measure_frame_time(page, start, kind)
            assert page.locator(".window").inner_html() != before
            page.mouse.up()
            runner.report(
                f"A frame while {label}",
                frame_ms / idle_frame_ms,
                "idle frames",
                at_most=limit,
                note=f"{frame_ms:.1f} ms",
            )


def create_crowded_community(campaign_fixture):
    """Create and return a community whose map has `ITEM_COUNT` structures in a grid."""
    town = campaign_fixture.create_community()
    with campaign_fixture.edit_and_commit() as game:
        for index in range(ITEM_COUNT):
            kind = (Kind.INSTALLATION, Kind.CIVIC)[index % 2]
            structure = Structure(
                community_id=town.pk, name=f"Item {index}", kind=kind, level=2 + index % 5, size=10
            )
            sites.place_structure(
                game,
                game.add(structure),
                index % COLUMN_COUNT * SPACING_FEET,
                index // COLUMN_COUNT * SPACING_FEET,
            )
    return town


def measure_frame_time(page, start, kind):
    """Return the mean frame time in ms while events of type `kind` are dispatched near `start`."""
    page.mouse.move(*start)
    page.mouse.down()
    return mean(page.evaluate(DRAG_SCRIPT, [*start, FRAME_COUNT, kind]))
