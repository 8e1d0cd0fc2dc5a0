"""The planner's live update, the exact odds behind it, and the workshop's pages."""

from itertools import count

from campaigns.models import Campaign
from characters.models import Character
from crafting.rules.odds import StartState, compute_job_odds
from crafting.rules.subtasks import EffortPolicy, Job

MINUTES_PER_DAY = 28 * 60
WORKSHOP_PATH = "/c/demo/workshop/"


def run_benchmark(runner):
    ketta = Character.objects.get(campaign=Campaign.objects.get(slug="demo"), name="Ketta")
    planner_path, client = (
        f"{WORKSHOP_PATH}plans/lightning-turret/by/{ketta.pk}/",
        runner.create_client("demo-player"),
    )
    choices = {"level": 5, "assets": 1, "ability": 1, "y": -140, "by_year": 9, "by_month": 2, "by_day": 1}
    x_values = count(100)

    def request_planner_update():
        params = {**choices, "x": next(x_values), "uses_common": "on"}
        assert (
            "nearest safe site"
            in client.get(planner_path, params=params, headers={"HX-Request": "true"}).text
        )

    runner.measure_action(
        "A planner update, at a site that overlaps fields", request_planner_update, limit=40
    )
    for label, job in (
        ("Exact odds at difficulty 6, uncached", Job(6, 31 * MINUTES_PER_DAY)),
        ("The same at 8 with Effort", Job(8, 9 * MINUTES_PER_DAY, effort=EffortPolicy((3, 5), full_pool=15))),
    ):
        runner.measure_action(
            label,
            lambda job=job: compute_job_odds.__wrapped__(
                job, StartState(job.effort.full_pool), MINUTES_PER_DAY
            ),
            limit=40,
        )
    runner.measure_page("The planner's page, with its map", planner_path, limit=None)
    runner.measure_page("The workshop", WORKSHOP_PATH)
    runner.measure_page("The plan library", f"{WORKSHOP_PATH}plans/")
    runner.measure_page("The stock page", f"{WORKSHOP_PATH}stock/")
