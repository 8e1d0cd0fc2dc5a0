"""Fault injection for the full stack: Postgres, Redis, two web processes, two workers and two beats."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psycopg
import redis
from celery import Celery
from kombu.exceptions import OperationalError

from faults.workload import Workload
from tests.processes import wait_until
from tests.server import ServerProcess
from tests.services import run_services

BLOCKED_LOCK_SQL = "SELECT 1 FROM pg_locks WHERE relation = 'downtime_recap'::regclass AND NOT granted"


class FullStackDeployment:
    def __init__(self, exit_stack, data_directory, rng):
        self.rng, self.threads = rng, exit_stack.enter_context(ThreadPoolExecutor())
        services = exit_stack.enter_context(run_services())
        self.postgres, self.redis = services.postgres, services.redis
        self.web_servers = [
            exit_stack.enter_context(ServerProcess(data_directory, **services.variables)) for _ in range(2)
        ]
        worker = ("worker", "--concurrency=1", "--loglevel=INFO", "--without-mingle")
        self.workers = [
            exit_stack.enter_context(self.web_servers[0].build_celery_process(*worker, f"--hostname={n}"))
            for n in "ab"
        ]
        self.beats = [
            exit_stack.enter_context(self.web_servers[0].build_celery_process("beat")) for _ in range(2)
        ]
        self.celery = Celery(broker=self.redis.url, set_as_current=False)
        self.workload = Workload(self.web_servers, self.postgres.query)

    # Faults

    def kill_workers(self):
        """Kill both workers during a scheduled advance, restart them, and wait for that advance."""
        with self.workload.write_notes_in_background():
            with self.pause_advance(self.trigger_scheduled_run):
                for worker in self.workers:
                    worker.kill()
            self.workers[0].start()
            self.wait_for_scheduled_advance()
        self.workers[1].start()

    def kill_web_server(self):
        """Kill one web process during a GM's advance, restart it, and resubmit the advance."""
        form, web = self.workload.get_confirmation_data(), self.web_servers[0]
        with self.workload.write_notes_in_background():
            with self.pause_advance(
                lambda: self.threads.submit(self.workload.post, "advance/confirm/", form)
            ) as post_future:
                web.kill()
            assert (
                not post_future.result() or self.workload.count_advances() == self.workload.month_count + 1
            ), "Confirmed and lost."
            web.start()
        # The GM received an error, and submits Confirm again.
        assert self.workload.post("advance/confirm/", form)
        self.workload.month_count += 1

    def restart_redis(self):
        """Kill Redis during a scheduled advance, and check that writes and the workers survive."""
        with self.workload.write_notes_in_background():
            with self.pause_advance(self.trigger_scheduled_run):
                self.redis.kill()
            assert self.workload.write_note(), "A write needed Redis."
            self.redis.start()
            self.wait_for_scheduled_advance()
        self.deliver_advance_task(self.make_schedule_due())
        self.workload.month_count += 1
        assert not any("Unrecoverable" in worker.output for worker in self.workers), "A worker has died."

    def restart_postgres(self):
        """Stop or crash Postgres during a scheduled advance, and check that the site recovers."""
        with self.workload.write_notes_in_background():
            with self.pause_advance(self.trigger_scheduled_run):
                self.postgres.stop(self.rng.choice([signal.SIGINT, signal.SIGQUIT]))
            self.postgres.start()
            self.wait_for_scheduled_advance()
        for client_index in range(len(self.web_servers)):
            assert self.workload.write_note(client_index), "A web process has not recovered."

    def deliver_run_twice(self):
        """Send the Celery task of one scheduled advance twice. It must advance only one month."""
        with self.workload.write_notes_in_background():
            self.deliver_advance_task(self.make_schedule_due(), times=2)
        self.workload.month_count += 1

    def deliver_run_after_undo(self):
        """Undo a scheduled advance, then resend its Celery task, which must not advance again."""
        due = self.make_schedule_due()
        self.deliver_advance_task(due)
        assert self.workload.count_advances() == self.workload.month_count + 1
        [[number]] = self.postgres.query("SELECT max(number) FROM campaigns_ledgerentry")
        assert self.workload.post(f"ledger/{number}/undo/")
        self.deliver_advance_task(due)
        assert self.workload.post("settings/schedule/resume/")
        self.deliver_advance_task(due)

    def restart_both_beats(self):
        """Restart both Celery beats while an advance is due, so that each enqueues it at start-up."""
        for beat in self.beats:
            beat.kill()
        self.make_schedule_due()
        for beat in self.beats:
            beat.start()
        self.workload.month_count += 1
        wait_until(lambda: self.workload.count_advances() >= self.workload.month_count, "a beat")

    def run_concurrent_advances(self):
        """Race both web processes and a worker to advance the same month. Only one may apply."""
        form, due = self.workload.get_confirmation_data(), self.make_schedule_due()
        with self.pause_advance(lambda: self.submit_concurrent_advances(form, due)) as writers:
            pass
        assert False not in [writer.result() for writer in writers]
        self.workload.month_count += 1

    # Helpers

    def submit_concurrent_advances(self, form, due):
        """Start two advance POSTs and the scheduled task in random order, and return their futures."""
        writers = [
            (self.workload.post, "advance/confirm/", form, client_index) for client_index in (0, 1)
        ] + [(self.deliver_advance_task, due)]
        self.rng.shuffle(writers)
        return [self.threads.submit(*writer) for writer in writers]

    def make_schedule_due(self):
        """Set the schedule's `next_run` to now, and return that time."""
        [[due]] = self.postgres.query("UPDATE downtime_schedule SET next_run = now() RETURNING next_run")
        return due

    def send_sweep(self):
        """Send the sweep task now, instead of waiting up to a minute for a beat to send it."""
        with suppress(OperationalError, redis.RedisError):
            self.celery.send_task("downtime.tasks.enqueue_due_advances", retry=False)

    def trigger_scheduled_run(self):
        self.make_schedule_due()
        self.send_sweep()

    def deliver_advance_task(self, due, times=1):
        """Send the advance task `times` times, and wait until a worker has completed each copy."""
        arguments = [self.workload.campaign_id, due.isoformat()]
        for task_id in [
            self.celery.send_task("downtime.tasks.run_scheduled_advance", arguments).id for _ in range(times)
        ]:
            success_line = f"[{task_id}] succeeded"
            wait_until(
                lambda success_line=success_line: any(
                    success_line in worker.output for worker in self.workers
                ),
                "a worker",
            )

    def wait_for_scheduled_advance(self):
        """Increment the expected month count, and send sweep tasks until the campaign reaches it."""
        self.workload.month_count += 1

        def has_advanced():
            if self.workload.count_advances() >= self.workload.month_count:
                return True
            self.send_sweep()
            time.sleep(0.3)
            return False

        wait_until(has_advanced, "the scheduled month")

    @contextmanager
    def pause_advance(self, start_advance):
        """Call `start_advance`, then run the block while its transaction is blocked or is about to commit."""
        with (
            suppress(psycopg.OperationalError),
            psycopg.connect(self.postgres.build_url()) as lock_connection,
        ):
            lock_connection.execute("LOCK TABLE downtime_recap IN SHARE MODE")
            start_result = start_advance()
            wait_until(lambda: lock_connection.execute(BLOCKED_LOCK_SQL).fetchone(), "the advance to begin")
            if self.rng.random() < 0.5:
                lock_connection.rollback()
                time.sleep(self.rng.uniform(0, 0.02))
            yield start_result
