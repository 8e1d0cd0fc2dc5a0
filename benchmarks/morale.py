"""The worksheet, and what the three optional rule sets add to a month in a town of 5,000."""

from statistics import median
from time import perf_counter

from django.db import transaction

from campaigns.models import DESTINY, Campaign
from campaigns.persistence import ledger
from campaigns.registry import RULE_SETS
from campaigns.rules.calendar import Unit
from communities.models import Community
from destiny_site.demo.founding import HOME_COMMUNITY_NAME
from downtime.time import simulation
from morale.models import Group

POPULATION, ROUND_COUNT = 5_000, 21


def run_benchmark(runner):
    campaign = Campaign.objects.get(slug="demo")
    group = Group.objects.get(campaign=campaign, community__name=HOME_COMMUNITY_NAME)
    runner.measure_page("Morale worksheet", f"/c/demo/morale/groups/{group.pk}/")

    all_rule_sets = [rule_set.key for rule_set in RULE_SETS]
    # Interleaved, so that background load affects both equally.
    rounds = [
        (measure_month_advance(campaign, [DESTINY]), measure_month_advance(campaign, all_rule_sets))
        for _ in range(ROUND_COUNT)
    ]
    destiny_seconds, all_rule_sets_seconds = map(median, zip(*rounds, strict=True))
    note = f"{all_rule_sets_seconds * 1000:.0f} ms against {destiny_seconds * 1000:.0f} ms"
    runner.report(
        "A month with every rule set on, against Destiny alone",
        all_rule_sets_seconds / destiny_seconds,
        "×",
        at_most=2,
        note=note,
    )


@transaction.atomic
def measure_month_advance(campaign, rule_sets):
    """Return the seconds taken to advance the demo by a month and commit. The transaction is rolled back."""
    with ledger.lock_game(campaign.pk) as game:
        game.world.rule_sets = rule_sets
        game.first(Community, name=HOME_COMMUNITY_NAME).population = POPULATION
        ledger.commit_changes(game, "Set up")
    start = perf_counter()
    with ledger.lock_game(campaign.pk) as game:
        result = simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))
        ledger.commit_changes(game, result.summary)
    seconds = perf_counter() - start
    assert not result.halt, result.halt
    transaction.set_rollback(True)
    return seconds
