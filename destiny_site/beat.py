"""The scheduler class for Celery beat."""

from typing import Any

from celery.beat import Scheduler


class ClockChangeScheduler(Scheduler):
    """Resets `last_run_at` when the system clock goes back, which would stall Celery's scheduler."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Reset each `last_run_at` that is in the future, then run one scheduler iteration."""
        for entry in self.schedule.values():
            now = entry.default_now()
            if entry.last_run_at and entry.last_run_at > now:
                entry.last_run_at = now
                self.populate_heap()
        return super().tick(*args, **kwargs)
