"""Start-up time, from launching `aldeia serve` to its first response."""

from statistics import median
from time import perf_counter

from tests.server import ServerProcess


def measure_startup_seconds(data_directory):
    start = perf_counter()
    with ServerProcess(data_directory, "--demo"):
        return perf_counter() - start


def run_benchmark(runner):
    data_directory = runner.data_directory / "start"
    runner.report("First start, with the demo", measure_startup_seconds(data_directory), "s")
    runner.report(
        "Warm start", median(measure_startup_seconds(data_directory) for _ in range(3)), "s", at_most=3
    )
