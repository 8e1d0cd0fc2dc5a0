"""Celery tasks that deliver posts. The database holds what is due, so a lost or repeated task is harmless."""

from functools import partial

from celery import current_app, shared_task
from django.db import transaction

from integrations.discord import outbox
from integrations.models import Webhook

SWEEP_INTERVAL_SECONDS = 60


@shared_task
def sweep_webhooks() -> None:
    """Enqueue the due reminders, and start a delivery for each webhook that has pending posts."""
    outbox.enqueue_due_reminders()
    for webhook_id in outbox.get_due_webhooks().values_list("pk", flat=True):
        deliver_posts.delay(webhook_id)


@shared_task
def deliver_posts(webhook_id: int) -> None:
    """Send one batch of the webhook's pending posts, and reschedule if more are due soon."""
    wait_seconds = outbox.deliver_pending_posts(webhook_id)
    if wait_seconds is not None and wait_seconds < SWEEP_INTERVAL_SECONDS:
        deliver_posts.apply_async((webhook_id,), countdown=wait_seconds)


def schedule_delivery_on_commit(webhook: Webhook) -> None:
    transaction.on_commit(partial(_enqueue_delivery, webhook.pk), robust=True)


def _enqueue_delivery(webhook_id: int) -> None:
    # One short attempt, because a request is waiting. If the broker is down, the next sweep finds the posts.
    options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
    with current_app.connection_for_write(transport_options=options) as connection:
        deliver_posts.apply_async((webhook_id,), connection=connection, retry=False)  # type: ignore[call-arg]
