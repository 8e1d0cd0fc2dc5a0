import logging
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from archive.campaign_file.exporting import export_campaign
from campaigns.models import Campaign
from campaigns.persistence import ledger, undo
from communities.models import Community
from destiny_site import demo
from downtime import catalogue
from downtime.events import lifecycle
from downtime.models import Event, Recap, Schedule
from downtime.task_queue import queue_commands
from downtime.time import simulation
from integrations.discord import formatting, outbox, tasks
from integrations.models import Post, Webhook
from tests.fixtures import submit_form
from tests.integrations.discord.fake_server import CLOSE_CONNECTION, WEBHOOK_ID, WEBHOOK_TOKEN, WEBHOOK_URL


def advance_with_lines(campaign_fixture, days=1, *lines):
    with campaign_fixture.edit_and_commit() as game:
        simulation.advance_time(game, game.today + days)
        for text in lines:
            game.add_chronicle_entry(text)


def deliver_next_batch(webhook):
    """Skip the webhook's wait, and deliver one batch."""
    Webhook.objects.update(ready_at=timezone.now())
    return outbox.deliver_pending_posts(webhook.pk)


def create_and_accept_event(campaign_fixture, *, secret=False):
    with campaign_fixture.edit_and_commit() as game:
        event = lifecycle.create_draft(
            game, game.first(Community), next(iter(catalogue.get_event_kinds(game).values()))
        )
        event.secret = secret
    assert not Post.objects.exists()
    with campaign_fixture.edit_and_commit() as game:
        lifecycle.accept_draft(game, game.get(Event, event.pk))
    return event


def test_connecting_greets_the_channel_as_discord_asks(campaign_fixture, gm, discord):
    submit_form(
        gm, campaign_fixture.build_url("integrations:discord"), link=f" {WEBHOOK_URL}?thread_id={WEBHOOK_ID} "
    )
    outbox.deliver_pending_posts(Webhook.objects.get().pk)
    [request] = discord.requests
    assert request.path == f"/api/v10/webhooks/{WEBHOOK_ID}/{WEBHOOK_TOKEN}?wait=true&thread_id={WEBHOOK_ID}"
    assert request.user_agent.startswith("DiscordBot (")
    assert request.message["allowed_mentions"] == {"parse": []}
    assert "**Test** · Month 1, day 1" in request.message["content"]


@pytest.mark.parametrize(
    "url",
    [
        WEBHOOK_URL.replace("https", "http"),
        WEBHOOK_URL.replace("discord.com", "discord.com.example.invalid"),
        WEBHOOK_URL.replace("discord.com", "discord.com@example.invalid"),
        WEBHOOK_URL.replace("discord.com", "notdiscord.com"),
        WEBHOOK_URL.replace("discord.com", "discord.com:8443"),
        f"{WEBHOOK_URL}/slack",
        WEBHOOK_URL[:-30],
    ],
)
def test_any_other_address_is_refused_and_not_shown_again(campaign_fixture, gm, url):
    response = submit_form(gm, campaign_fixture.build_url("integrations:discord"), link=url)
    assert response.context["form"].has_error("link", "invalid_webhook_url")
    assert WEBHOOK_TOKEN[:20] not in response.text
    assert not Webhook.objects.exists()


def test_the_address_is_never_shown_logged_or_exported(campaign_fixture, gm, webhook, discord, caplog):
    caplog.set_level(logging.DEBUG)
    advance_with_lines(campaign_fixture)
    discord.enqueue_response(500)
    discord.enqueue_response(CLOSE_CONNECTION)
    for _ in range(3):
        deliver_next_batch(webhook)
        pages = [
            gm.get(campaign_fixture.build_url(name)).text
            for name in ("integrations:discord", "campaigns:home")
        ]
        assert WEBHOOK_TOKEN not in "".join(
            [*pages, caplog.text, str(export_campaign(campaign_fixture.campaign))]
        )
    assert len(discord.channel) == 1


def test_saving_with_no_address_keeps_the_old_one(campaign_fixture, gm, webhook):
    submit_form(gm, campaign_fixture.build_url("integrations:discord"), events=[])
    webhook.refresh_from_db()
    assert (webhook.token, webhook.recaps, webhook.events) == (WEBHOOK_TOKEN, True, False)
    assert not Post.objects.exists()


def test_an_advance_posts_its_public_recap_after_the_commit(
    campaign_fixture, webhook, discord, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr(
        tasks.deliver_posts, "apply_async", lambda arguments, **_: tasks.deliver_posts(*arguments)
    )
    campaign_fixture.create_community("Vexmarrow Deep", secret=True)
    with django_capture_on_commit_callbacks(execute=True):
        with campaign_fixture.edit_and_commit() as game:
            simulation.advance_time(game, 6)
            game.add_chronicle_entry("""K'thal & "Sons" <3 @everyone *won*""")
            game.add_chronicle_entry("Vexmarrow stirs", secret=True)
        assert not discord.requests
    assert discord.channel[0].splitlines() == [
        f"**Test** · {campaign_fixture.load_game().date} · 1 week later",
        "> **Thawl**: rank 2, health 6/6, infrastructure 6/6",
        r"""- K'thal & "Sons" \<3 @everyone \*won\*""",
    ]


def test_the_demo_gives_away_no_secret(db, discord):
    campaign = demo.create_campaign()
    webhook = Webhook.objects.create(campaign=campaign, number=WEBHOOK_ID, token=WEBHOOK_TOKEN)
    with ledger.lock_game(campaign.pk) as game:
        for event in game.where(Event, draft=True):
            lifecycle.accept_draft(game, event)
        simulation.run_days(game, game.today + 93)
        game.add(Recap(since=0))
        ledger.commit_changes(game, "Advanced")
    while deliver_next_batch(webhook) is not None:
        pass
    assert "Lanternfall" in discord.channel[0]
    assert "Vexmarrow" not in "".join(discord.channel)


def test_an_event_is_posted_when_accepted_unless_it_is_secret(campaign_fixture, webhook, discord):
    create_and_accept_event(campaign_fixture, secret=True)
    undo.rewind_to_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision - 1)
    event = create_and_accept_event(campaign_fixture)
    deliver_next_batch(webhook)
    [post] = discord.channel
    assert f"- {event.name} in Thawl: " in post


def test_kinds_of_post_can_be_turned_off(campaign_fixture, webhook):
    Webhook.objects.update(recaps=False, events=False)
    advance_with_lines(campaign_fixture)
    create_and_accept_event(campaign_fixture)
    assert not Post.objects.exists()


def test_undo_withdraws_a_post_that_has_not_gone(campaign_fixture, webhook, discord):
    advance_with_lines(campaign_fixture)
    assert Post.objects.count() == 1
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    assert deliver_next_batch(webhook) is None
    assert not discord.requests


def test_a_rate_limit_is_waited_out_and_order_is_kept(campaign_fixture, webhook, discord):
    advance_with_lines(campaign_fixture, 1, "First")
    advance_with_lines(campaign_fixture, 1, "Second")
    discord.enqueue_response(429, {"retry_after": 64.57})
    assert outbox.deliver_pending_posts(webhook.pk) == 64.57
    assert outbox.deliver_pending_posts(webhook.pk) is None
    assert len(discord.requests) == 1
    discord.enqueue_response(200, {}, X_RateLimit_Remaining="0", X_RateLimit_Reset_After="1.5")
    assert deliver_next_batch(webhook) == 1.5
    assert deliver_next_batch(webhook) is None
    assert [post.splitlines()[-1] for post in discord.channel] == ["- First", "- Second"]


def test_a_failure_backs_off_and_shows_on_the_desk_until_it_passes(
    campaign_fixture, gm, player, webhook, discord
):
    advance_with_lines(campaign_fixture)
    for status in (502, CLOSE_CONNECTION, 503):
        discord.enqueue_response(status, "<html>")
    assert [deliver_next_batch(webhook) for _ in range(3)] == [5, 10, 20]
    home = campaign_fixture.build_url("campaigns:home")
    assert "status 503" in gm.get(home).text
    assert "Discord" not in player.get(home).text
    deliver_next_batch(webhook)
    assert len(discord.channel) == 1
    assert "status 503" not in gm.get(home).text


@pytest.mark.parametrize(
    ("status", "code", "cause"), [(404, 10015, "no longer knows"), (400, 220001, "ID of a thread")]
)
def test_a_dead_webhook_is_left_alone_until_the_gm_tries_again(
    campaign_fixture, gm, webhook, discord, status, code, cause
):
    advance_with_lines(campaign_fixture)
    discord.enqueue_response(status, {"code": code})
    deliver_next_batch(webhook)
    advance_with_lines(campaign_fixture)
    deliver_next_batch(webhook)
    assert len(discord.requests) == 1
    assert cause in gm.get(campaign_fixture.build_url("campaigns:home")).text
    gm.post(campaign_fixture.build_url("integrations:test_discord"))
    deliver_next_batch(webhook)
    assert len(discord.channel) == 1


def test_a_dropped_post_is_reported_even_though_the_next_gets_through(campaign_fixture, gm, webhook, discord):
    advance_with_lines(campaign_fixture)
    Post.objects.update(expires_at=timezone.now())
    advance_with_lines(campaign_fixture)
    deliver_next_batch(webhook)
    assert len(discord.channel) == 1
    assert "were dropped" in gm.get(campaign_fixture.build_url("campaigns:home")).text
    gm.post(campaign_fixture.build_url("integrations:dismiss_discord"))
    assert "were dropped" not in gm.get(campaign_fixture.build_url("campaigns:home")).text


def test_a_deleted_campaign_posts_nothing(campaign_fixture, webhook, discord):
    advance_with_lines(campaign_fixture)
    Campaign.objects.update(deleted_at=timezone.now())
    deliver_next_batch(webhook)
    assert not discord.requests


@pytest.mark.parametrize(
    ("hours", "every", "paused", "posts"),
    [(23, 7, "", 1), (25, 7, "", 0), (7, 1, "", 0), (5, 1, "", 1), (5, 7, "Yes", 0)],
)
def test_the_idle_are_reminded_once_before_a_scheduled_run(
    campaign_fixture, webhook, discord, hours, every, paused, posts
):
    busy, _ = campaign_fixture.create_character("Ketta"), campaign_fixture.create_character("Orrin")
    with campaign_fixture.edit_and_commit() as game:
        queue_commands.enqueue_task(game, busy.pk, "happiness")
    run_at = timezone.now() + timedelta(hours=hours)
    Schedule.objects.create(
        campaign=campaign_fixture.campaign, first=run_at.date(), next_run=run_at, every=every, paused=paused
    )
    outbox.enqueue_due_reminders()
    outbox.enqueue_due_reminders()
    deliver_next_batch(webhook)
    line = f"Time moves on <t:{int(run_at.timestamp())}:R>, and Orrin has nothing queued."
    assert [post.splitlines()[-1] for post in discord.channel] == [line] * posts


@given(st.lists(st.tuples(st.sampled_from(["a", "*", "🜲", "word "]), st.integers(1, 2_500)), max_size=30))
def test_every_message_fits(runs):
    packed = formatting.pack_lines(
        [formatting.escape_markdown(text * repeat_count) for text, repeat_count in runs]
    )
    assert len(packed) <= 5
    assert all(0 < len(message.encode("utf-16-le")) <= 4_000 for message in packed)


def test_a_long_recap_says_how_much_is_left():
    packed = formatting.pack_lines(["x" * 1_500] * 8)
    assert packed[-1].endswith("…and 3 more lines in the chronicle.")
