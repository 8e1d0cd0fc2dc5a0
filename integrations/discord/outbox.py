"""Creates, edits and deletes Discord messages until the channel matches the stored posts."""

from datetime import datetime, timedelta

import httpx
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from campaigns.persistence import ledger
from downtime.models import Schedule
from integrations.discord import client, formatting
from integrations.discord.client import RequestResult, RequestStatus
from integrations.models import Announcement, Post, Webhook

POST_LIFETIME = timedelta(days=2)
# Longer than one batch can take. If its worker dies, another takes over after this.
LEASE_DURATION = timedelta(minutes=5)
BATCH_SIZE = 5
FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 5, 60 * 60
REMINDER_LEAD_TIME = timedelta(days=1)


def get_active_webhooks() -> QuerySet[Webhook]:
    """Return the webhooks that no error has stopped and whose campaign is not deleted."""
    return Webhook.objects.filter(stopped=False, campaign__deleted_at=None)


def get_pending_posts() -> QuerySet[Post]:
    return Post.objects.filter(is_pending=True)


def get_due_webhooks() -> QuerySet[Webhook]:
    """Return the active webhooks that have pending posts and are neither leased nor rate limited."""
    now = timezone.now()
    # A `ready_at` beyond the maximum wait was written by a clock that has since been set back.
    waiting_period = {"ready_at__gt": now, "ready_at__lte": now + timedelta(seconds=client.MAX_WAIT_SECONDS)}
    return (
        get_active_webhooks()
        .filter(Exists(get_pending_posts().filter(webhook=OuterRef("pk"))))
        .exclude(**waiting_period)
    )


def enqueue_posts(
    webhook: Webhook,
    contents: list[str],
    *,
    announcement: Announcement | None = None,
    deadline: datetime | None = None,
) -> None:
    """Store a pending post for each of `contents`, to be dropped if it is unsent at `deadline`."""
    expires_at = deadline or timezone.now() + POST_LIFETIME
    Post.objects.bulk_create(
        Post(webhook=webhook, content=content, announcement=announcement, expires_at=expires_at)
        for content in contents
    )


def deliver_pending_posts(webhook_id: int) -> float | None:
    """Synchronize one batch of pending posts. Return the seconds until the next, or None if none is left."""
    if not get_due_webhooks().filter(pk=webhook_id).update(ready_at=timezone.now() + LEASE_DURATION):
        return None
    wait_seconds, pending_posts = 0.0, get_pending_posts().filter(webhook=webhook_id, webhook__stopped=False)
    with client.create_http_client() as http_client:
        for _ in range(BATCH_SIZE):
            # Queried each time, because the GM may have undone the post or removed the webhook.
            post = pending_posts.select_related("webhook").first()
            if post is None or (wait_seconds := _sync_post(http_client, post)):
                break
    Webhook.objects.filter(pk=webhook_id).update(ready_at=timezone.now() + timedelta(seconds=wait_seconds))
    Post.objects.filter(webhook=webhook_id, announcement=None, is_pending=False).delete()
    return wait_seconds if pending_posts.exists() else None


def _sync_post(http_client: httpx.Client, post: Post) -> float:
    """Send the next request that `post` needs, if any. Return the seconds to wait."""
    if post.message_id:
        result = (
            _edit_message(http_client, post)
            if post.content and not post.is_deleting
            else _delete_message(http_client, post)
        )
    elif post.content and post.expires_at > timezone.now():
        result = _create_message(http_client, post)
    else:
        _clear_pending(post)
        if post.content:
            _update_webhook_status(
                post.webhook,
                error_message="",
                dropped_post_notice="Some posts could not be sent in time, and were dropped.",
            )
        return 0
    return _record_result(post, result)


def _create_message(http_client: httpx.Client, post: Post) -> RequestResult:
    """Send `post` to Discord, and store its message ID, or drop it if it is rejected."""
    result = client.create_message(http_client, post)
    if result.status is RequestStatus.SENT:
        with transaction.atomic():
            _update_post(post, message_id=result.message_id, thread=post.webhook.thread)
            _clear_pending(post)
    elif result.status is RequestStatus.REJECTED:
        _clear_pending(post)
        _update_webhook_status(post.webhook, dropped_post_notice=result.error_message)
    return result


def _edit_message(http_client: httpx.Client, post: Post) -> RequestResult:
    """Edit the Discord message of `post`. If that is rejected, mark it to be deleted and resent."""
    result = client.edit_message(http_client, post)
    # A message that someone has deleted in Discord is not posted again.
    if result.status in {RequestStatus.SENT, RequestStatus.MISSING}:
        _clear_pending(post)
    elif result.status is RequestStatus.REJECTED:
        # An archived thread rejects edits, but accepts a deletion and a new message.
        _update_post(post, is_deleting=True)
    return result


def _delete_message(http_client: httpx.Client, post: Post) -> RequestResult:
    """Delete the Discord message of `post`. If that is rejected, store a notice for the GM."""
    _update_post(post, is_deleting=True)
    result = client.delete_message(http_client, post)
    if result.status in {RequestStatus.SENT, RequestStatus.MISSING}:
        _update_post(post, message_id="", is_deleting=False, expires_at=timezone.now() + POST_LIFETIME)
    elif result.status is RequestStatus.REJECTED:
        _update_post(post, is_deleting=False)
        _clear_pending(post)
        heading = post.announcement.heading.replace("**", "") if post.announcement else ""
        _update_webhook_status(
            post.webhook,
            dropped_post_notice=f"Discord refused to correct the post “{heading}”. Delete it there.",
        )
    return result


def _update_post(post: Post, **values: object) -> None:
    Post.objects.filter(pk=post.pk).update(**values)


def _clear_pending(post: Post) -> None:
    """Mark `post` as no longer pending, unless a commit has changed its content during the request."""
    Post.objects.filter(pk=post.pk, content=post.content).update(is_pending=False, failures=0)


def _record_result(post: Post, result: RequestResult) -> float:
    """Store the webhook's status. Return the seconds to wait."""
    webhook = post.webhook
    match result.status:
        case RequestStatus.SENT:
            _update_webhook_status(webhook, error_message="")
            Webhook.objects.filter(pk=webhook.pk).update(posted_at=timezone.now())
        case RequestStatus.REJECTED | RequestStatus.MISSING:
            _update_webhook_status(webhook, error_message="")
        case RequestStatus.WEBHOOK_UNUSABLE:
            # Edits and deletions stay pending, and resume when the GM has repaired the webhook.
            webhook.posts.filter(message_id="").update(is_pending=False)
            error_message = f"{result.error_message} Nothing more is sent until you put it right."
            _update_webhook_status(webhook, error_message=error_message, stopped=True)
        case RequestStatus.FAILED:
            _update_post(post, failures=F("failures") + 1)
            _update_webhook_status(webhook, error_message=f"{result.error_message} Aldeia keeps trying.")
            return float(min(FIRST_RETRY_SECONDS * 2**post.failures, MAX_RETRY_SECONDS))
        case RequestStatus.THROTTLED if result.wait_seconds > LEASE_DURATION.total_seconds():
            _update_webhook_status(
                webhook,
                error_message=f"Discord has asked for a pause of {result.wait_seconds / 60:.0f} minutes.",
            )
    return result.wait_seconds


def _update_webhook_status(webhook: Webhook, **values: object) -> None:
    """Store `values` on `webhook`, and refresh the GM's dashboard if any of them changed."""
    # Filter by URL too, so that a result for a replaced URL is not stored on its replacement.
    same_webhook = Webhook.objects.filter(pk=webhook.pk, token=webhook.token, thread=webhook.thread)
    if same_webhook.exclude(**values).update(**values):
        with ledger.lock_game(webhook.campaign_id) as game:
            ledger.increment_revision(game.campaign)


def enqueue_due_reminders() -> None:
    """Enqueue one reminder for each scheduled advance that is near.

    It is near within `REMINDER_LEAD_TIME`, or within a quarter of its interval if that is shorter.
    """
    now = timezone.now()
    upcoming_schedules = Schedule.objects.filter(
        paused="",
        next_run__range=(now, now + REMINDER_LEAD_TIME),
        campaign__webhook__in=get_active_webhooks().filter(reminders=True),
    ).select_related("campaign__webhook")
    for schedule in upcoming_schedules:
        webhook, run_at = schedule.campaign.webhook, schedule.next_run
        if webhook.reminded_run_at != run_at and run_at - now <= timedelta(days=schedule.every) / 4:
            _enqueue_reminder(webhook, run_at)


def _enqueue_reminder(webhook: Webhook, run_at: datetime) -> None:
    """Enqueue the reminder of idle PCs for the advance at `run_at`, at most once."""
    with ledger.lock_game(webhook.campaign_id) as game:
        if (
            Webhook.objects.filter(pk=webhook.pk)
            .exclude(reminded_run_at=run_at)
            .update(reminded_run_at=run_at)
        ):
            enqueue_posts(webhook, formatting.build_reminder_messages(game, run_at), deadline=run_at)
