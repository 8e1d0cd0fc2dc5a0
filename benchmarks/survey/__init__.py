"""Every page, action, API call and command: in the demo, in a 10-year campaign, and at ten times its size.

BENCHMARK_SEED repeats a run's data.
"""

import os
from random import Random, randrange
from statistics import median

from benchmarks.runner import MAX_PAGE_COST, MAX_WRITE_COST
from benchmarks.survey.api import measure_api_calls, measure_calculators
from benchmarks.survey.campaigns import build_scaled_campaign
from benchmarks.survey.commands import measure_commands
from benchmarks.survey.pages import PageTimer
from campaigns.models import Campaign
from destiny_site.demo import GM_USERNAME, PLAYER_USERNAME, SLUG
from tests.site.routes import ROUTES

SCALE_FACTOR, SLOWEST_COUNT = 10, 3
START_PATHS = "advance/?amount=1&unit=month", "", "search/?q=a"


def run_benchmark(runner):
    seed = int(os.environ.get("BENCHMARK_SEED") or randrange(10_000))
    print(f"  The data's seed is {seed}.")
    report_costs(runner, "Calculators", "cases", measure_calculators(runner), MAX_WRITE_COST)
    measure_campaign(runner, "Demo", Campaign.objects.get(slug=SLUG))
    small = measure_campaign(runner, "10 years", build_scaled_campaign(1, Random(seed)))
    large = measure_campaign(runner, "Ten times", build_scaled_campaign(SCALE_FACTOR, Random(seed)))
    growth = {label: large[label] / small[label] for label in small.keys() & large.keys()}
    for label in sorted(growth, key=growth.get, reverse=True)[:SLOWEST_COUNT]:
        runner.report(f"Growth: {label}", growth[label], "times", at_most=SCALE_FACTOR)


def measure_campaign(runner, name, campaign):
    """Time and report every page, action, API call and command of `campaign`. Return seconds by label."""
    gm, player = (
        PageTimer(runner.create_client(GM_USERNAME), campaign),
        PageTimer(runner.create_client(PLAYER_USERNAME), campaign),
    )
    gm.measure_pages(*START_PATHS)
    player.measure_pages("")
    gm.measure_actions()
    reads, writes = measure_api_calls(runner, campaign)
    pages = gm.pages | {f"{label} (player)": seconds for label, seconds in player.pages.items()}
    for kind, times, limit in (
        ("pages", pages, MAX_PAGE_COST),
        ("actions", gm.actions, MAX_WRITE_COST),
        ("API reads", reads, MAX_PAGE_COST),
        ("API writes", writes, MAX_WRITE_COST),
        ("downloads", gm.downloads, None),
    ):
        report_costs(runner, name, kind, times, limit)
    routes = {route for route in ROUTES if route.startswith("c/<slug:slug>/")}
    reached = routes & (gm.routes | player.routes)
    print(f"  {name}: {len(reached)} of {len(routes)} routes were reached.")
    print(f"  {name}: {len(gm.no_op_actions)} actions left the game unchanged.")
    run_times = measure_commands(runner, campaign)
    for label, seconds in run_times.items():
        runner.report(f"{name}: {label}", seconds, "s")
    return pages | gm.actions | reads | writes | gm.downloads | run_times


def report_costs(runner, name, kind, times, limit):
    """Report the median of `times`, the slowest entries, and every entry above `limit`."""
    costs = {label: seconds / runner.bare_request_seconds for label, seconds in times.items()}
    labels_over_limit = [label for label, cost in costs.items() if limit and cost > limit]
    note = f"{len(costs) - len(labels_over_limit)} are within {limit}" if limit else ""
    runner.report(
        f"{name}: the median of {len(costs)} {kind}", median(costs.values()), "bare requests", note=note
    )
    for label in sorted(costs, key=costs.get, reverse=True)[: max(SLOWEST_COUNT, len(labels_over_limit))]:
        runner.report(f"{name}: {label}", costs[label], "bare requests", at_most=limit)
