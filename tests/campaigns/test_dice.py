from collections import Counter

import pytest

from campaigns.persistence import undo
from campaigns.rules.dice import compute_keyed_roll
from campaigns.rules.exceptions import RuleViolationError
from campaigns.services import roll_overrides
from tests.fixtures import CampaignFixture


def roll_d100s(game, count=6):
    return [game.get_next_attempt_dice("Luck", "luck").roll(100) for _ in range(count)]


def test_every_face_is_equally_likely():
    faces = Counter(compute_keyed_roll("secret", str(n), 20) for n in range(20_000))
    assert sorted(faces) == list(range(1, 21))
    # With 19 degrees of freedom, a fair die passes 43.8 once in a thousand tries.
    assert sum((face_count - 1_000) ** 2 / 1_000 for face_count in faces.values()) < 43.8


def test_a_preview_and_an_undo_give_the_same_rolls_and_the_next_attempt_new_ones(campaign_fixture):
    previewed = roll_d100s(campaign_fixture.load_game())
    with campaign_fixture.edit_and_commit() as game:
        assert roll_d100s(game) == previewed
    assert roll_d100s(campaign_fixture.load_game()) != previewed
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    assert roll_d100s(campaign_fixture.load_game()) == previewed


def test_rolls_follow_the_secret_and_not_the_campaigns_key(campaign_fixture):
    assert roll_d100s(CampaignFixture("Copy").load_game()) == roll_d100s(campaign_fixture.load_game())
    assert roll_d100s(CampaignFixture("Other", dice_secret="other").load_game()) != roll_d100s(
        campaign_fixture.load_game()
    )


def test_rolling_for_one_subject_does_not_move_another(campaign_fixture, game):
    game.get_next_attempt_dice("Other", "other").roll(6)
    assert roll_d100s(game) == roll_d100s(campaign_fixture.load_game())


def test_looking_ahead_gives_no_roll_away(game):
    assert roll_d100s(game.create_forecast_copy()) == [50] * 6


def test_a_face_from_the_table_is_used_once(campaign_fixture, game):
    [natural_face] = roll_d100s(game, 1)
    override_face = natural_face % 100 + 1
    with campaign_fixture.edit_and_commit() as writing:
        roll_overrides.set_roll_override(writing, game.rolls[0], override_face)
    with campaign_fixture.edit_and_commit() as writing:
        assert roll_d100s(writing, 1) == [override_face]
        assert writing.rolls[0].from_table
    assert campaign_fixture.load_game().get_dice("Luck", "luck", 1).roll(100) == natural_face


def test_a_die_cannot_be_given_a_face_that_it_lacks(game):
    roll_d100s(game, 1)
    with pytest.raises(RuleViolationError) as raised:
        roll_overrides.set_roll_override(game, game.rolls[0], 101)
    assert (raised.value.field, raised.value.code) == ("face", "invalid_face")


def test_each_reroll_is_a_new_roll(game):
    roll_d100s(game, 1)
    assert len({roll_overrides.reroll_die(game, game.rolls[0]) for _ in range(6)}) > 1
