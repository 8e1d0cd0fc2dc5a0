"""Breaks servers that it starts itself, and checks after each fault that the game has come through whole."""

import shutil
import signal
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median
from tempfile import mkdtemp
from time import monotonic

from faults.embedded import EmbeddedDeployment
from faults.stack import FullStackDeployment
from tests.processes import MissingProgramError

FAULTS = {
    "kill -9 of the workers in mid-advance": FullStackDeployment.kill_workers,
    "kill -9 of a web process in mid-advance": FullStackDeployment.kill_web_server,
    "Redis down and back": FullStackDeployment.restart_redis,
    "Postgres restarted or crashed": FullStackDeployment.restart_postgres,
    "a run delivered twice": FullStackDeployment.deliver_run_twice,
    "a run delivered after its undo": FullStackDeployment.deliver_run_after_undo,
    "two beats": FullStackDeployment.restart_both_beats,
    "two web processes and the schedule": FullStackDeployment.run_concurrent_advances,
    "kill -9 of the embedded server": EmbeddedDeployment.kill_server,
}


def build_fault_sequence(round_count, rng):
    """Return `round_count` fault names, as repeated shuffles of the whole list."""
    names = []
    while len(names) < round_count:
        names += rng.sample(list(FAULTS), len(FAULTS))
    return names[:round_count]


def run_faults(round_count, rng, data_directory):
    """Inject `round_count` faults, check the invariants after each, and print recovery times."""
    seconds = defaultdict(list)
    with ExitStack() as exit_stack:
        stack, embedded = (
            FullStackDeployment(exit_stack, data_directory / "stack", rng),
            EmbeddedDeployment(exit_stack, data_directory / "embedded", rng),
        )
        for number, name in enumerate(build_fault_sequence(round_count, rng), 1):
            print(f"{number:>4}  {name}", flush=True)
            target, start = embedded if FAULTS[name] is EmbeddedDeployment.kill_server else stack, monotonic()
            FAULTS[name](target)
            target.workload.check_invariants()
            seconds[name].append(monotonic() - start)
        workloads = [stack.workload, embedded.workload]
        for workload in workloads:
            workload.check_invariants()
            workload.check_chronicle()
    print(f"\n{'Fault':<42} Times  Seconds until all is well: median, longest")
    for name in filter(seconds.get, FAULTS):
        print(f"{name:<42} {len(seconds[name]):>5}  {median(seconds[name]):.1f}, {max(seconds[name]):.1f}")
    month_count = sum(workload.month_count for workload in workloads)
    note_count = sum(len(workload.confirmed_notes) for workload in workloads)
    print(
        f"\n{round_count} faults. None of {month_count} months was lost or applied twice, "
        f"none of {note_count} confirmed"
    )
    print("writes was lost, and every phone caught up by itself.")


parser = ArgumentParser(prog="python -m faults", description=__doc__)
parser.add_argument("--rounds", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
log_directory = Path(mkdtemp(prefix="aldeia-faults-"))
print(f"If this fails, the logs stay in {log_directory}")
# Handle SIGTERM as KeyboardInterrupt, so that the child servers are stopped too.
signal.signal(signal.SIGTERM, signal.default_int_handler)
try:
    run_faults(options.rounds, Random(options.seed), log_directory)
except MissingProgramError as missing:
    raise SystemExit(missing) from None
shutil.rmtree(log_directory)
