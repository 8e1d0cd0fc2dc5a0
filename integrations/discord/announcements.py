"""The content that Discord should show for each ledger entry. `outbox` sends the changes."""

from collections import defaultdict

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.models import ChronicleEntry, LedgerEntry
from campaigns.persistence.changes import Change
from campaigns.persistence.game import Game
from communities.models import Community
from downtime.models import Recap
from integrations.discord import formatting, outbox, tasks
from integrations.models import Announcement, Post, StatLine, Webhook

EVENT_OPENED = "event opened"


def announce_entry(game: Game, entry: LedgerEntry) -> None:
    """After a commit: announce `entry`, and correct the earlier posts that it affects."""
    if announcement := _create_announcement(game, entry):
        _update_posts(game, announcement.webhook, Announcement.objects.filter(pk=announcement.pk))
    if any(map(_affects_earlier_posts, entry.changes)):
        refresh_announcements(game, entry)


def refresh_announcements(game: Game, entry: LedgerEntry) -> None:
    """Render every announcement again, since a revert can also conceal lines outside `entry.changes`."""
    webhooks, revision = Webhook.objects.filter(campaign=game.campaign), game.campaign.revision
    # One revert calls this for each of its entries, all at the same revision.
    if webhooks.exclude(rendered_revision=revision).update(rendered_revision=revision):
        webhook = webhooks.get()
        _update_posts(game, webhook, webhook.announcements.all())


def _affects_earlier_posts(change: Change) -> bool:
    """Return whether `change` flips a community's secrecy, or edits or removes a chronicle entry."""
    if change["model"] == Community._meta.label_lower:
        return bool(change["before"]) and "secret" in (change["after"] or {})
    return change["model"] == ChronicleEntry._meta.label_lower and change["before"] is not None


def _create_announcement(game: Game, entry: LedgerEntry) -> Announcement | None:
    """Store an announcement of the recap or public events of `entry`, or return None if not due."""
    new_rows = (change for change in entry.changes if change["before"] is None)
    recap = next((change["after"] for change in new_rows if change["model"] == Recap._meta.label_lower), None)
    has_event = any(line.topic == EVENT_OPENED and not line.is_secret for line in game.new_chronicle_entries)
    if not (recap or has_event):
        return None
    if not (webhook := outbox.get_active_webhooks().filter(campaign=game.campaign).first()):
        return None
    if recap and webhook.recaps:
        heading = formatting.format_recap_heading(game, recap["since"])
        announcement = webhook.announcements.create(entry=entry.number, heading=heading, is_recap=True)
        StatLine.objects.bulk_create(
            StatLine(announcement=announcement, community_id=community.pk, text=text)
            for community, text in formatting.format_stat_lines(game)
        )
        return announcement
    if has_event and webhook.events:
        return webhook.announcements.create(entry=entry.number, heading=formatting.format_heading(game))
    return None


def _update_posts(game: Game, webhook: Webhook, announcements: QuerySet[Announcement]) -> None:
    """Render `announcements` into their stored posts, and schedule a delivery if any changed."""
    lines_by_entry = defaultdict(list)
    numbers = announcements.values("entry")
    public_lines = Game(game.campaign).query_history(ChronicleEntry).filter(entry__in=numbers).reverse()
    for number, topic, text in public_lines.values_list("entry", "topic", "text"):
        lines_by_entry[number].append((topic, text))
    done_entries = game.campaign.ledger.filter(number__in=numbers, state=LedgerEntry.State.DONE)
    done_numbers = set(done_entries.values_list("number", flat=True))
    has_changes = False
    for announcement in announcements.order_by("entry").prefetch_related("posts", "stat_lines"):
        is_done = announcement.entry in done_numbers
        contents = _render_contents(game, announcement, lines_by_entry[announcement.entry]) if is_done else []
        has_changes |= _store_contents(announcement, contents)
    if has_changes:
        tasks.schedule_delivery_on_commit(webhook)


def _render_contents(game: Game, announcement: Announcement, lines: list[tuple[str, str]]) -> list[str]:
    """Return the announcement's messages. `lines` has the topic and text of each public chronicle line."""
    if not announcement.is_recap:
        return formatting.build_event_messages(
            announcement.heading, [text for topic, text in lines if topic == EVENT_OPENED]
        )
    stat_texts = [line.text for line in announcement.stat_lines.all() if not _update_secrecy(game, line)]
    return formatting.build_recap_messages(announcement.heading, stat_texts, [text for _, text in lines])


def _update_secrecy(game: Game, line: StatLine) -> bool:
    """Return whether `line` is secret. It is stored, so that removing a secret community reveals nothing."""
    community = game.get(Community, line.community_id)
    if community and community.is_secret != line.is_secret:
        line.is_secret = community.is_secret
        line.save(update_fields=["is_secret"])
    return line.is_secret


def _store_contents(announcement: Announcement, contents: list[str]) -> bool:
    """Give the announcement's posts these `contents`, emptying any others. Return whether any changed."""
    posts, has_changes = list(announcement.posts.all()), False
    for index, post in enumerate(posts):
        content = contents[index] if index < len(contents) else ""
        if content == post.content:
            continue
        # A post that expired or was rejected stays unsent when its text is edited.
        is_dropped = bool(post.content) and not (post.is_pending or post.message_id)
        expires_at = post.expires_at if post.content else timezone.now() + outbox.POST_LIFETIME
        Post.objects.filter(pk=post.pk).update(
            content=content, is_pending=not is_dropped, expires_at=expires_at
        )
        has_changes = True
    if new_contents := contents[len(posts) :]:
        outbox.enqueue_posts(announcement.webhook, new_contents, announcement=announcement)
    return has_changes or bool(new_contents)
