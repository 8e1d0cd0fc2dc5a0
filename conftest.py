"""Hooks for the whole test run. The shared fixtures are in tests/conftest.py."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test

SLOW_FIXTURE_NAMES = {"browser", "demo_campaign", "demo_data", "module_demo"}
SLOW_DIRECTORIES = ("tests/archive/", "tests/hosting/", "tests/integrations/", "tests/site/")
LONGEST_TEST_MODULE = "test_every_page.py"
MAX_WORKER_COUNT = 8

# With the default of 2,000 allocations, garbage collection takes about 5% of a crawl.
gc.set_threshold(50_000)


def pytest_xdist_auto_num_workers(config):
    """Use no workers for named files or `-k`, since each worker takes seconds to start.

    Otherwise use one more than the CPU count, because browser and server tests spend time waiting.
    """
    if config.option.keyword or not any(Path(argument).is_dir() for argument in config.args):
        return 0
    return min(os.process_cpu_count() + 1, MAX_WORKER_COUNT)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_slow = item.nodeid.startswith(SLOW_DIRECTORIES) or SLOW_FIXTURE_NAMES & set(item.fixturenames)
        if is_slow or item.get_closest_marker("services") or is_hypothesis_test(item.obj):
            item.add_marker("slow")
    yield
    # Started late, the longest test would leave the other workers idle at the end.
    items.sort(key=lambda item: item.path.name != LONGEST_TEST_MODULE)
