"""`python -m benchmarks [NAME ...]` calls `run_benchmark(runner)` in the named modules, or in all."""

import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory

import django

from tests.server import build_environment


def main(requested_names, data_directory):
    """Run the benchmarks in `requested_names`, or all of them, and print the missed targets."""
    variables = build_environment(data_directory, DJANGO_SETTINGS_MODULE="destiny_site.settings")
    os.environ.clear()
    os.environ.update(variables)
    django.setup()
    from benchmarks.runner import BenchmarkRunner

    names = [module.name for module in iter_modules([Path(__file__).parent]) if module.name != "__main__"]
    modules = {name: import_module(f"benchmarks.{name}") for name in names}
    benchmarks = {
        name: module.run_benchmark for name, module in modules.items() if hasattr(module, "run_benchmark")
    }
    if unknown_names := set(requested_names) - benchmarks.keys():
        sys.exit(
            f"No benchmark is named {', '.join(sorted(unknown_names))}. There are: {', '.join(benchmarks)}."
        )
    with BenchmarkRunner() as runner:
        seconds = runner.bare_request_seconds
        print(f"A bare request takes {seconds * 1000:.2f} ms ({1 / seconds:,.0f} a second).")
        for name in requested_names or benchmarks:
            print(name, flush=True)
            benchmarks[name](runner)
    print(
        f"Missed: {'; '.join(runner.missed_targets)}." if runner.missed_targets else "Every target was met."
    )


with TemporaryDirectory(prefix="aldeia-benchmarks-") as temporary_directory:
    main(sys.argv[1:], temporary_directory)
