"""1,000 campaigns fall due in the same minute, on Postgres and Redis."""

import time
from contextlib import ExitStack

from tests.processes import MissingProgramError, wait_until
from tests.server import ServerProcess
from tests.services import run_services

CAMPAIGN_COUNT = 1_000
CREATE_CAMPAIGNS_CODE = """
from faults.campaign import create_campaign
for number in range({start}, {start} + 250):
    create_campaign(f"Campaign {{number:04}}")
"""
ADVANCE_COUNTS_SQL = "SELECT count(*) FROM downtime_recap GROUP BY campaign_id"
COMMIT_SPAN_SQL = (
    "SELECT extract(epoch FROM max(made_at) - min(made_at)) FROM campaigns_ledgerentry WHERE day = {}"
)


def measure_advance_rate(site, query, worker_count, month):
    """Make every schedule due, and return how many campaigns the workers advance per second."""
    query("UPDATE downtime_schedule SET next_run = now()")

    def is_finished():
        time.sleep(1)
        return not query("SELECT 1 FROM downtime_schedule WHERE next_run <= now() LIMIT 1")

    with (
        site.build_celery_process("worker", f"--concurrency={worker_count}"),
        site.build_celery_process("beat"),
    ):
        wait_until(is_finished, "every campaign", 900)
    assert query(ADVANCE_COUNTS_SQL) == [(month,)] * CAMPAIGN_COUNT, (
        "Some campaign did not advance exactly once."
    )
    return CAMPAIGN_COUNT / float(query(COMMIT_SPAN_SQL.format(31 * month))[0][0])


def run_benchmark(runner):
    with ExitStack() as exit_stack:
        try:
            services = exit_stack.enter_context(run_services())
        except MissingProgramError as error:
            return print(f"  Not measured: {error}")
        site = ServerProcess(runner.data_directory / "schedules", **services.variables)
        site.run_command("migrate")
        for start in range(0, CAMPAIGN_COUNT, 250):
            site.run_python(CREATE_CAMPAIGNS_CODE.format(start=start))
        services.postgres.query("ANALYZE")
        for worker_count, label in enumerate(("one worker process", "two worker processes"), 1):
            rate = measure_advance_rate(site, services.postgres.query, worker_count, month=worker_count)
            note = f"all in {CAMPAIGN_COUNT / rate:.0f} s, each exactly once"
            runner.report(f"1,000 campaigns due, {label}", rate, "a second", note=note)
    return None
