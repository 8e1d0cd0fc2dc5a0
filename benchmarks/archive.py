"""Export and import of a 10-year campaign, and of one ten times its size."""

import tracemalloc

from archive.campaign_file.exporting import export_campaign
from archive.campaign_file.importing import import_campaign
from tests.archive.campaigns import simulate_years
from tests.fixtures import CampaignFixture, get_or_create_user

# A margin for noise. Quadratic growth would give a ratio of 10.
MAX_GROWTH_RATIO = 1.5


def run_benchmark(runner):
    small, large = (measure_export_and_import(runner, years) for years in (10, 100))
    growth = large.pop("size") / small.pop("size")
    runner.report("The larger file, against the smaller", growth, "times")
    for name in small:
        runner.report(
            f"Growth of {name}, against size",
            large[name] / small[name] / growth,
            "times",
            at_most=MAX_GROWTH_RATIO,
        )


def measure_export_and_import(runner, years):
    """Return the file size, times and peak memory for a campaign that is `years` old."""
    campaign, importing_user = (
        simulate_years(CampaignFixture(f"{years} years"), years),
        get_or_create_user("heir"),
    )
    data = export_campaign(campaign)
    measurements = {"size": len(data)}
    runner.report(f"{years} years: file", len(data) / 1e6, "MB")
    for operation, action in (
        ("export", lambda: export_campaign(campaign)),
        ("import", lambda: import_campaign(data, importing_user)),
    ):
        measurements[f"{operation} time"] = runner.measure_action(
            f"{years} years: {operation}", action, repeat=3
        )
        measurements[f"{operation} memory"] = measure_peak_memory(action)
        runner.report(
            f"{years} years: memory to {operation}", measurements[f"{operation} memory"] / 1e6, "MB"
        )
    return measurements


def measure_peak_memory(action):
    tracemalloc.start()
    action()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
