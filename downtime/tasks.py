"""Celery tasks for scheduled advances.

The database stores what is due, so a lost or duplicate message is harmless.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

from celery import shared_task
from celery.signals import beat_init

from downtime.time import scheduled_advance


@shared_task
def enqueue_due_advances() -> None:
    """Correct skewed schedules, and send a Celery task for each schedule that is due."""
    scheduled_advance.correct_skewed_schedules()
    for campaign_id, due_at in scheduled_advance.get_due_schedules().values_list("campaign_id", "next_run"):
        run_scheduled_advance.delay(str(campaign_id), due_at.isoformat())


@shared_task
def run_scheduled_advance(campaign_id: str, due_at: str) -> None:
    scheduled_advance.run_due_advance(UUID(campaign_id), datetime.fromisoformat(due_at))


@beat_init.connect
def enqueue_due_advances_at_startup(**details: Any) -> None:
    enqueue_due_advances.delay()
