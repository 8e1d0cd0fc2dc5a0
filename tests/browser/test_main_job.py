"""The first month, from a first start, with three browsers: the GM's, a player's and the shared link's."""

from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE_WIDTH
from tests.browser.steps import click_button, click_links
from tests.server import ServerProcess
from tests.services import run_services
from tests.skip_markers import skip_if_program_missing

MISS_THREE_RUNS_CODE = "Schedule.objects.update(next_run=timezone.now() - timezone.timedelta(weeks=3))"


@pytest.fixture(params=["embedded", pytest.param("stack", marks=pytest.mark.services)])
def any_site(request, browser, tmp_path):
    with ExitStack() as stack:
        with skip_if_program_missing():
            variables = stack.enter_context(run_services()).variables if request.param == "stack" else {}
        site = stack.enter_context(ServerProcess(tmp_path, **variables))
        yield site
        assert "Traceback" not in site.log.read_text()


@contextmanager
def restart_scheduler(site, open_page):
    """Start a worker and beat, or restart the embedded server, as after an outage."""
    if "REDIS_URL" in site.options["env"]:
        with site.build_celery_process("worker", "--concurrency=1"), site.build_celery_process("beat"):
            yield
    else:
        open_page.allow_errors("net::ERR_")
        site.stop()
        site.start()
        yield


def create_account(page, username, button):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill("amber-and-teal")
    click_button(page, button)


def create_campaign_and_community(gm):
    create_account(gm, "gm", "Make my account")
    gm.get_by_label("Campaign name").fill("The Amber Shore")
    click_button(gm, "Start the campaign")
    click_links(gm, "Found or adopt a community")
    gm.get_by_label("Name", exact=True).fill("Thawl")
    gm.get_by_label("Rank").fill("2")
    click_button(gm, "Save")
    expect(gm.locator("[data-stat=rank]")).to_have_text("2")


def create_invite_and_shared_urls(gm):
    click_links(gm, "Invite your players")
    click_button(gm, "Make an invite link")
    urls = [gm.get_by_label(label).input_value() for label in ("Invite link", "Shared link")]
    click_links(gm, "Home")
    return urls


def join_and_queue_tasks(player):
    create_account(player, "ana", "Join the campaign")
    click_links(player, "Make a character")
    player.get_by_label("Name", exact=True).fill("Ketta")
    # A Glaive adds to neither health nor infrastructure.
    player.get_by_label("Type").select_option("glaive")
    click_button(player, "Save")
    expect(player.locator("main")).to_contain_text("Ketta")
    for task in ("Enhance Community Happiness", "General Maintenance"):
        player.goto("/c/the-amber-shore/")
        click_links(player, "Queue a task", task)
        player.locator("[name=repeat]").set_checked("Happiness" in task)
        player.locator("main button.primary").click()
        expect(player.locator("[id^=queue-]")).to_contain_text(task)
    click_links(player, "Table")


def enter_event_roll(gm):
    """Neither Enter nor Confirm advances with a changed die."""
    gm.get_by_text("See, type in or reroll").click()
    die = gm.get_by_label("Thawl: event")
    # Both faces give Vermin Infestation, and at least one differs from the rolled face.
    die.fill("18" if die.input_value() == "17" else "17")
    die.press("Enter")
    expect(gm.locator("main")).to_contain_text("set by you")
    die.fill("57")
    click_button(gm, "Confirm")
    expect(gm.locator("main")).to_contain_text("is 57: Banditry")


def expect_month_and_pools(phones, month, health, infrastructure):
    for phone in phones:
        expect(phone.locator(".masthead")).to_contain_text(f"Month {month}, day 1, year 1")
        expect(phone.locator("[data-stat=health]")).to_have_text(f"{health} / {health}")
        expect(phone.locator("[data-stat=infrastructure]")).to_have_text(
            f"{infrastructure} / {infrastructure}"
        )


def test_the_first_months(any_site, open_page):
    gm = open_page(any_site.get_printed_link("owner"))
    create_campaign_and_community(gm)
    invite_link, shared_link = create_invite_and_shared_urls(gm)
    player, shared = phones = open_page(invite_link, PHONE_WIDTH), open_page(shared_link, PHONE_WIDTH)
    join_and_queue_tasks(player)
    expect(shared.locator("#doing")).to_contain_text("Ketta Enhance Community Happiness")
    # Rank 2 gives 6 of each, and each task adds 1 after a month. Only the first repeats.
    expect_month_and_pools(phones, month=1, health=6, infrastructure=6)
    for phone in phones:
        phone.evaluate("window.sameDocument = true")

    click_links(gm, "Advance a month")
    expect(gm.get_by_role("heading", level=1)).to_have_text("Preview: 1 month")
    expect_month_and_pools(phones, month=1, health=6, infrastructure=6)
    enter_event_roll(gm)
    click_button(gm, "Confirm")
    expect_month_and_pools(phones, month=2, health=7, infrastructure=7)
    expect(gm.locator("#decisions")).to_contain_text("Accept")

    click_button(gm.locator("#latest"), "Undo")
    expect_month_and_pools(phones, month=1, health=6, infrastructure=6)
    click_button(gm.locator("#latest"), "Redo")
    expect_month_and_pools(phones, month=2, health=7, infrastructure=7)

    click_links(gm, "Set a schedule")
    click_button(gm, "Save")
    expect(gm.locator("#advance")).to_contain_text("1 month every Sunday at 18:00")
    any_site.run_python(MISS_THREE_RUNS_CODE)
    with restart_scheduler(any_site, open_page):
        expect(gm.locator("#latest")).to_contain_text("The schedule", timeout=90_000)
        expect_month_and_pools(phones, month=3, health=8, infrastructure=7)
    assert any_site.run_python("print(Recap.objects.count())").strip() == "2"
    assert all(phone.evaluate("window.sameDocument") for phone in phones)
