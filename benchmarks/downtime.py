"""Advancing a month in a new campaign and in a 10-year one, and the forecast."""

import random
from functools import partial

from campaigns.persistence import ledger, undo
from campaigns.rules.calendar import Unit
from downtime.presenters.outlook import build_outlook
from downtime.time import simulation
from tests.downtime.random_play import apply_random_actions, create_party
from tests.fixtures import CampaignFixture


def build_campaign(name, years):
    """Return a campaign of 6 PCs and 3 communities after `years` of random actions, with full task slots."""
    campaign_fixture, rng = CampaignFixture(name), random.Random(11)
    driver, pcs = create_party(campaign_fixture, random_events=True)
    driver.update_row(driver.town, base_rank=6)
    for other in ("Second", "Third"):
        campaign_fixture.create_community(other, base_rank=6, population=900)
    for _ in range(years * 10):
        apply_random_actions(campaign_fixture, rng)
        driver.advance_time()
    for _ in pcs:
        apply_random_actions(campaign_fixture, rng)
    return campaign_fixture


def measure_month_advance(runner, label, campaign_fixture, limit=None):
    """Return the median seconds to advance and commit a month. Each advance is undone, untimed."""

    def advance_month():
        with campaign_fixture.edit_and_commit() as game:
            simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))

    def undo_advance():
        with ledger.lock_game(campaign_fixture.gm.campaign_id) as game:
            undo.undo_entry(game, game.campaign.revision)

    return runner.measure_action(label, advance_month, after=undo_advance, limit=limit)


def measure_month_undo(runner, campaign_fixture):
    """Time the undo of a month that a later change outlives. Each undo is redone, untimed."""
    with campaign_fixture.edit_and_commit() as game:
        simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))
    number = campaign_fixture.campaign.revision
    campaign_fixture.create_character("Newcomer")

    def revert_month(revert):
        with ledger.lock_game(campaign_fixture.gm.campaign_id) as game:
            revert(game, number)

    runner.measure_action(
        "Undoing a month in year 10",
        partial(revert_month, undo.undo_entry),
        after=partial(revert_month, undo.redo_entry),
        limit=100,
    )


def run_benchmark(runner):
    young, old = build_campaign("Year 1", 0), build_campaign("Year 10", 9)
    first_year_seconds = measure_month_advance(
        runner, "A month, 6 PCs and 3 communities, year 1", young, limit=100
    )
    tenth_year_seconds = measure_month_advance(runner, "The same in year 10", old, limit=100)
    runner.report("Year 10 against year 1", tenth_year_seconds / first_year_seconds, "×", at_most=1.5)
    forecast_seconds = runner.measure_action("The outlook, year 1", lambda: build_outlook(young.load_game()))
    runner.report("The outlook against one month", forecast_seconds / first_year_seconds, "×", at_most=4)
    measure_month_undo(runner, old)
