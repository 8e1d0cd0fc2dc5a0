"""Real processes on the loopback interface, for the tests, the benchmarks and the fault script."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIMEOUT_SECONDS = 120


class MissingProgramError(Exception):
    """A program that is needed is not installed."""


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, description, timeout_seconds=TIMEOUT_SECONDS):
    """Poll `condition` and return its first truthy result. Raise TimeoutError after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout_seconds} s for {description}.")
        time.sleep(0.02)
    return result


class Process:
    """A command in a process group of its own, which can be stopped, killed and started again."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(argument) for argument in command], Path(log), options
        self.child = None
        self._log_start = 0

    def start(self):
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
                **{"cwd": ROOT, **self.options},
            )
        return self

    def wait_for(self, condition, description):
        """Poll `condition` like `wait_until`, and raise RuntimeError if the process exits first."""

        def check_condition():
            if self.child.poll() is not None:
                raise RuntimeError(f"{' '.join(self.command)} ended:\n{self.output}")
            return condition()

        return wait_until(check_condition, description)

    @property
    def output(self):
        """The process's stdout and stderr since it was last started."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def stop(self, signal_number=signal.SIGTERM):
        if self.child and self.child.poll() is None:
            self.child.send_signal(signal_number)
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(20)
        self.kill()

    def kill(self):
        """Send SIGKILL to the whole process group, and wait for the child."""
        if self.child:
            with suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
            self.child = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *error):
        self.stop()
