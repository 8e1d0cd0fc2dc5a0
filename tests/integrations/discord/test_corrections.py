import random
from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.models import ChronicleEntry
from campaigns.persistence import undo
from communities.models import Community
from integrations.discord import client, outbox
from integrations.models import Post, Webhook
from tests.integrations.discord.fake_server import CLOSE_CONNECTION, LOST_RESPONSE, WEBHOOK_ID
from tests.integrations.discord.test_delivery import (
    advance_with_lines,
    create_and_accept_event,
    deliver_next_batch,
)


def deliver_all_posts(webhook):
    for _ in range(20):
        if deliver_next_batch(webhook) is None:
            return
    pytest.fail("Posts are still pending after 20 deliveries.")


def get_last_lines(discord):
    return [content.splitlines()[-1] for content in discord.channel]


def announce_advance(campaign_fixture, webhook, *texts):
    """Return the number of the delivered entry."""
    advance_with_lines(campaign_fixture, 1, *texts)
    number = campaign_fixture.campaign.revision
    deliver_all_posts(webhook)
    return number


def edit_line(campaign_fixture, old_text, **values):
    with campaign_fixture.edit_and_commit() as game:
        line = game.load_history_row_or_404(ChronicleEntry, text=old_text)
        for name, value in values.items():
            setattr(line, name, value)
    return campaign_fixture.campaign.revision


def test_undo_deletes_every_message_of_a_recap_and_redo_posts_them_again(campaign_fixture, webhook, discord):
    Webhook.objects.update(thread=WEBHOOK_ID)
    announce_advance(campaign_fixture, webhook, "First")
    number = announce_advance(campaign_fixture, webhook, "a" * 1_500, "b" * 1_500)
    expected = discord.channel
    assert len(expected) == 3
    # The messages are still in the thread that they were posted in.
    Webhook.objects.update(thread="")
    undo.undo_entry(campaign_fixture.load_game(), number)
    deliver_all_posts(webhook)
    assert discord.channel == expected[:1]
    undo.redo_entry(campaign_fixture.load_game(), number)
    deliver_all_posts(webhook)
    assert discord.channel == expected


def test_an_advance_that_replaces_an_undone_one_leaves_one_recap(campaign_fixture, webhook, discord):
    number = announce_advance(campaign_fixture, webhook, "Wrong")
    undo.undo_entry(campaign_fixture.load_game(), number)
    announce_advance(campaign_fixture, webhook, "Right")
    assert get_last_lines(discord) == ["- Right"]


def test_an_undone_event_is_deleted(campaign_fixture, webhook, discord):
    create_and_accept_event(campaign_fixture)
    number = campaign_fixture.campaign.revision
    deliver_all_posts(webhook)
    assert len(discord.channel) == 1
    undo.undo_entry(campaign_fixture.load_game(), number)
    deliver_all_posts(webhook)
    assert discord.channel == []


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_reverts_and_failures_ends_with_one_true_recap(campaign_fixture, webhook, discord, seed):
    generator = random.Random(seed)
    advance_with_lines(campaign_fixture, 1, "The month")
    number, is_done = campaign_fixture.campaign.revision, True
    for _ in range(10):
        if generator.random() < 0.5:
            (undo.undo_entry if is_done else undo.redo_entry)(campaign_fixture.load_game(), number)
            is_done = not is_done
        else:
            # A lost response to a creation cannot be detected, as docs/discord.md says.
            failures = [503, CLOSE_CONNECTION, *[LOST_RESPONSE] * 2 * bool(Post.objects.get().message_id)]
            discord.enqueue_response(generator.choice([200, *failures]))
            deliver_next_batch(webhook)
            discord.queued_responses.clear()
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["- The month"] * is_done


def test_an_undo_during_the_request_deletes_the_new_message(campaign_fixture, webhook, discord, monkeypatch):
    def undo_and_create(http, post):
        undo.undo_entry(campaign_fixture.load_game(), post.announcement.entry)
        return create_message(http, post)

    create_message = client.create_message
    monkeypatch.setattr(client, "create_message", undo_and_create)
    announce_advance(campaign_fixture, webhook)
    assert [request.method for request in discord.requests] == ["POST", "DELETE"]
    assert discord.channel == []


def test_a_recap_follows_its_lines(campaign_fixture, webhook, discord):
    announce_advance(campaign_fixture, webhook, "Kept", "Typo")
    edit_line(campaign_fixture, "Typo", text="@everyone")
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["- @everyone"]
    assert (discord.requests[-1].method, discord.requests[-1].message["allowed_mentions"]) == (
        "PATCH",
        {"parse": []},
    )
    number = edit_line(campaign_fixture, "@everyone", secret=True)
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["- Kept"]
    undo.undo_entry(campaign_fixture.load_game(), number)
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["- @everyone"]
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.load_history_row_or_404(ChronicleEntry, text="@everyone"))
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["- Kept"]


def test_a_community_made_secret_leaves_sent_and_unsent_recaps(campaign_fixture, webhook, discord):
    announce_advance(campaign_fixture, webhook, "Thawl feasts.")
    advance_with_lines(campaign_fixture, 1, "Rain falls.")
    with campaign_fixture.edit_and_commit() as game:
        game.first(Community).secret = True
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["Nothing of note happened.", "- Rain falls."]
    assert "Thawl" not in str(discord.requests[1:])
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.first(Community))
    edit_line(campaign_fixture, "Rain falls.", text="Snow falls.")
    deliver_all_posts(webhook)
    assert "Thawl" not in "".join(discord.channel)


def test_an_archived_thread_gets_a_replacement_message(campaign_fixture, webhook, discord):
    announce_advance(campaign_fixture, webhook, "Typo")
    Post.objects.update(expires_at=timezone.now())
    discord.is_archived = True
    edit_line(campaign_fixture, "Typo", text="Fixed")
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["- Fixed"]


def test_an_edit_does_not_restore_a_message_deleted_in_discord(campaign_fixture, webhook, discord):
    announce_advance(campaign_fixture, webhook, "Typo")
    discord.messages.clear()
    edit_line(campaign_fixture, "Typo", text="Fixed")
    announce_advance(campaign_fixture, webhook, "Next")
    assert get_last_lines(discord) == ["- Next"]


def test_a_refused_deletion_is_reported_on_the_desk(campaign_fixture, gm, webhook, discord):
    number = announce_advance(campaign_fixture, webhook)
    undo.undo_entry(campaign_fixture.load_game(), number)
    discord.enqueue_response(403, {"code": 160005})
    deliver_all_posts(webhook)
    assert (
        "refused to correct the post “Test · Month 1, day 2"
        in gm.get(campaign_fixture.build_url("campaigns:home")).text
    )


def test_a_deletion_resumes_when_a_stopped_webhook_is_restarted(campaign_fixture, gm, webhook, discord):
    number = announce_advance(campaign_fixture, webhook, "Wrong")
    Webhook.objects.update(stopped=True)
    undo.undo_entry(campaign_fixture.load_game(), number)
    gm.post(campaign_fixture.build_url("integrations:test_discord"))
    deliver_all_posts(webhook)
    assert get_last_lines(discord) == ["Aldeia will post this campaign’s news here."]


def test_delivery_resumes_after_the_clock_is_set_back(campaign_fixture, webhook, discord):
    advance_with_lines(campaign_fixture)
    Webhook.objects.update(ready_at=timezone.now() + timedelta(days=365))
    outbox.deliver_pending_posts(webhook.pk)
    assert len(discord.channel) == 1
