from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.utils import timezone

from characters.models import StepReceipt


def post_steps(client, url, **amounts):
    return client.post(url, {"step": [f"{key}:{amount}" for key, amount in amounts.items()]})


def get_message_texts(response):
    return [str(message) for message in get_messages(response.wsgi_request)]


def test_overlapping_and_repeated_batches_apply_each_step_once(campaign_fixture, player):
    pc = campaign_fixture.create_character()
    url = campaign_fixture.build_url("characters:gain", pc, "might")
    assert post_steps(player, url, a=-1, b=-1, c=-4).status_code == 204
    post_steps(player, url, a=-1)
    post_steps(player, url, b=-1, c=-4, d=1)
    assert campaign_fixture.reload_row(pc).might_spent == 5


def test_a_refused_step_gives_its_cause_and_is_not_applied_by_a_retry(campaign_fixture, player):
    pc = campaign_fixture.create_character(shins=2)
    url = campaign_fixture.build_url("characters:raise_counter", pc, "shins")
    response = post_steps(player, url, a=-3, b=5)
    assert get_message_texts(response) == ["−3 would take Ketta's shins below 0, from 2."]
    post_steps(player, url, a=-3, b=5)
    assert campaign_fixture.reload_row(pc).shins == 7


@pytest.mark.parametrize(
    ("amount", "expected_xp"), [("", 8), ("4", 5), ("0", 9), ("-2", 9), ("1.5", 9), ("²", 9), ("10", 9)]
)
def test_a_plain_form_post_applies_a_valid_typed_amount(campaign_fixture, player, amount, expected_xp):
    pc = campaign_fixture.create_character(xp=9)
    response = player.post(
        campaign_fixture.build_url("characters:lower_counter", pc, "xp"), {"amount": amount}
    )
    assert campaign_fixture.reload_row(pc).xp == expected_xp
    assert bool(get_message_texts(response)) == (expected_xp == 9)


@pytest.mark.parametrize("step", ["a", "a:0", "a:1000001", f"{'a' * 33}:1", "a:1\n"])
def test_a_malformed_step_rejects_its_whole_batch(campaign_fixture, player, step):
    pc = campaign_fixture.create_character()
    response = player.post(
        campaign_fixture.build_url("characters:gain", pc, "might"), {"step": ["ok:-1", step]}
    )
    assert (response.status_code, campaign_fixture.reload_row(pc).might_spent) == (400, 0)


def test_another_players_counter_is_forbidden(campaign_fixture, player):
    pc = campaign_fixture.create_character(player_id=None)
    assert (
        post_steps(player, campaign_fixture.build_url("characters:raise_counter", pc, "xp"), a=1).status_code
        == 403
    )
    assert (campaign_fixture.reload_row(pc).xp, StepReceipt.objects.count()) == (0, 0)


def test_only_xp_from_a_gm_resets_gain_experience(campaign_fixture, gm, player):
    pc = campaign_fixture.create_character(practice_xp=2)
    url = campaign_fixture.build_url("characters:raise_counter", pc, "xp")
    post_steps(player, url, a=1)
    assert campaign_fixture.reload_row(pc).practice_xp == 2
    post_steps(gm, url, b=1)
    assert (campaign_fixture.reload_row(pc).xp, campaign_fixture.reload_row(pc).practice_xp) == (2, 0)


def test_expired_receipts_are_deleted(campaign_fixture, player):
    StepReceipt.objects.create(
        campaign=campaign_fixture.campaign, key="old", created_at=timezone.now() - timedelta(4)
    )
    post_steps(
        player,
        campaign_fixture.build_url("characters:gain", campaign_fixture.create_character(), "might"),
        new=-1,
    )
    assert [receipt.key for receipt in StepReceipt.objects.all()] == ["new"]


def test_ledger_summaries_use_the_minus_sign(campaign_fixture, gm):
    pc, town = campaign_fixture.create_character(shins=1), campaign_fixture.create_community()
    gm.post(campaign_fixture.build_url("characters:spend", pc, "might"))
    gm.post(campaign_fixture.build_url("characters:lower_counter", pc, "shins"))
    gm.post(campaign_fixture.build_url("communities:harm", town, "health"))

    summaries = list(campaign_fixture.campaign.ledger.order_by("number").values_list("summary", flat=True))
    assert summaries[-3:] == ["Ketta: −1 Might", "Ketta: −1 shin", "Thawl: −1 health"]
