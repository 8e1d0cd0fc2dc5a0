"""Fault injection for the single-process server on SQLite."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from faults.workload import Workload
from tests.processes import wait_until
from tests.server import ServerProcess


class EmbeddedDeployment:
    def __init__(self, exit_stack, data_directory, rng):
        self.rng, self.threads = rng, exit_stack.enter_context(ThreadPoolExecutor())
        self.site = exit_stack.enter_context(ServerProcess(data_directory))
        self.workload = Workload([self.site], self.query)

    def kill_server(self):
        """Kill the server during an advance. Of three runs missed while it is down, one must be made."""
        form, workload = self.workload.get_confirmation_data(), self.workload
        assert workload.write_note()
        post_future = self.threads.submit(workload.post, "advance/confirm/", form)
        while not (self.is_write_locked() or post_future.done()):
            time.sleep(0.001)
        time.sleep(self.rng.uniform(0, 0.03))
        self.site.kill()
        advance_count = workload.count_advances() - workload.month_count
        assert advance_count in ({1} if post_future.result() else {0, 1}), "Confirmed and lost."
        self.query("UPDATE downtime_schedule SET next_run = datetime('now', '-21 days')")
        self.site.start()
        workload.month_count += advance_count + 1
        wait_until(lambda: workload.count_advances() >= workload.month_count, "the scheduled month")
        assert workload.post("advance/confirm/", form)

    def query(self, sql, timeout=30):
        """Execute `sql` directly on the server's SQLite file, and return all result rows."""
        with closing(
            sqlite3.connect(self.site.data / "aldeia.sqlite3", timeout=timeout, autocommit=True)
        ) as database:
            return database.execute(sql).fetchall()

    def is_write_locked(self):
        try:
            self.query("BEGIN IMMEDIATE", timeout=0)
        except sqlite3.OperationalError:
            return True
        return False
