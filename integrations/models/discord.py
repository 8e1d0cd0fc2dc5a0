"""A campaign's link to Discord. It is outside undo and never exported."""

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign


class Webhook(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # The parts of the webhook URL. The host is not stored, so a post can only go to Discord.
    number = models.CharField(max_length=20)
    token = models.CharField(max_length=200)
    thread = models.CharField(max_length=20, blank=True)
    recaps = models.BooleanField("the recap of each advance", default=True)
    events = models.BooleanField("events, once they are accepted", default=True)
    reminders = models.BooleanField("who has nothing queued, before a scheduled advance", default=True)
    # No request is sent before this time: a worker holds the lease, or Discord has rate limited it.
    ready_at = models.DateTimeField(default=timezone.now)
    posted_at = models.DateTimeField(null=True, blank=True)
    # The time of the last scheduled advance that a reminder was enqueued for.
    reminded_run_at = models.DateTimeField(null=True, blank=True)
    # The next successful request clears it.
    error_message = models.TextField(blank=True)
    # Why a post was dropped. It stays until a GM dismisses it.
    dropped_post_notice = models.TextField(blank=True)
    stopped = models.BooleanField(default=False)
    # The campaign's revision when all announcements were last rendered.
    rendered_revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"the webhook whose number ends in {self.number[-4:]}"


class Announcement(models.Model):
    """The parts of a ledger entry's posts that the chronicle does not hold."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="announcements")
    entry = models.PositiveIntegerField()
    heading = models.TextField()
    # Otherwise it lists only the events that the entry opened.
    is_recap = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.heading


class StatLine(models.Model):
    """A community's numbers at the end of an announced advance."""

    announcement = models.ForeignKey(Announcement, models.CASCADE, related_name="stat_lines")
    # No foreign key, because the line outlives the community.
    community_id = models.UUIDField(null=True, blank=True)
    text = models.TextField()
    is_secret = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Post(models.Model):
    """One Discord message: the content that it should have, and its ID once it exists."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    # Null for a greeting or a reminder, which is deleted once it is sent.
    announcement = models.ForeignKey(
        Announcement, models.CASCADE, null=True, blank=True, related_name="posts"
    )
    # Empty if the message should not exist.
    content = models.TextField(blank=True)
    # Whether the channel may differ from `content`.
    is_pending = models.BooleanField(default=True)
    message_id = models.CharField(max_length=20, blank=True)
    thread = models.CharField(max_length=20, blank=True)
    # A deletion whose response was lost may have succeeded, so it is completed even after a redo.
    is_deleting = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0)
    # Applies only to creating the message. An edit or a deletion never expires.
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.content
