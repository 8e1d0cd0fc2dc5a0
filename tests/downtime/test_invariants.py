"""Preview equals result, undo is exact, and step size does not matter: for every kind, and over years."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.models import ChronicleEntry
from campaigns.persistence import ledger, undo
from characters.models import Character
from communities.models import Community, Modifier
from downtime.models import Task
from downtime.rules import house_rules
from downtime.rules.events import build_event_kinds as event_catalogue
from downtime.rules.tasks import TASK_KINDS
from downtime.time import simulation
from tests.downtime.random_play import apply_random_actions, choose_random_values, create_party
from tests.fixtures import CampaignFixture, parse_form_data

pytestmark = pytest.mark.slow


def assert_preview_confirm_and_undo(campaign_fixture, gm):
    before = campaign_fixture.read_rows()
    preview = gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": 6, "unit": "month"})
    assert campaign_fixture.read_rows() == before
    gm.post(campaign_fixture.build_url("downtime:confirm"), parse_form_data(preview))
    game, advance_result = campaign_fixture.load_game(), preview.context["passage"]
    stored = game.query_history(ChronicleEntry).filter(entry=game.campaign.revision).reverse()
    assert game.today == advance_result.until > 0
    assert [(line.day, line.text) for line in stored] == [
        (line.day, line.text) for line in advance_result.chronicle_entries
    ]
    after, number = campaign_fixture.read_rows(), game.campaign.revision
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    assert campaign_fixture.read_rows() == before
    gm.post(campaign_fixture.build_url("campaigns:redo", number))
    assert campaign_fixture.read_rows() == after


@pytest.mark.parametrize("key", [key for key in TASK_KINDS if key != "craft"])
def test_every_task_previews_confirms_and_undoes(campaign_fixture, gm, key):
    downtime_driver, pcs = create_party(campaign_fixture)
    kind = TASK_KINDS[key]
    downtime_driver.open_event("resources")
    downtime_driver.enqueue_task(pcs[3], "experience")
    for pc in [pc for pc in pcs if kind.type in {None, pc.type}][: 3 if key == "satellite" else 1]:
        downtime_driver.enqueue_task(
            pc, key, **choose_random_values(campaign_fixture.load_game(), pc, kind, random.Random(1))
        )
    assert all(task.is_running for task in downtime_driver.list_rows(Task))
    assert_preview_confirm_and_undo(campaign_fixture, gm)
    assert downtime_driver.list_rows(Task, kind=key) == []


@pytest.mark.parametrize("key", event_catalogue(house_rules.get_event_amounts()))
def test_every_event_previews_confirms_and_undoes(campaign_fixture, gm, key):
    downtime_driver, _ = create_party(campaign_fixture)
    downtime_driver.open_event(key)
    assert (
        event_catalogue(house_rules.get_event_amounts())[key].name
        in gm.get(campaign_fixture.build_url("downtime:events")).text
    )
    assert_preview_confirm_and_undo(campaign_fixture, gm)


def get_comparable_state(campaign_fixture):
    """The game and its chronicle, without what differs between two copies: keys and ledger numbers."""
    game = campaign_fixture.load_game()
    rows = {
        label: sorted(
            repr(
                {
                    k: v
                    for k, v in row.items()
                    if not k.endswith("id") and k not in {"source", "choices", "subject"}
                }
            )
            for row in rows
        )
        for label, rows in campaign_fixture.read_rows().items()
        if rows and "entry" not in rows[0]
    }
    return rows, [(line.day, line.text) for line in game.query_history(ChronicleEntry)]


@settings(max_examples=6)
@given(seed=st.integers(0, 10_000), start=st.sampled_from([0, 17, 290]))
def test_31_days_one_at_a_time_equal_a_month(db, seed, start):
    results = []
    for steps in ([1] * 40, [40]):
        table, rng = CampaignFixture(dice_secret=str(seed)), random.Random(seed)
        downtime_driver, _ = create_party(table, random_events=True)
        downtime_driver.run_service(lambda game: setattr(game.world, "today", start))
        downtime_driver.open_event(rng.choice(["leak", "quake", "visitor", "theft"]))
        for _ in range(3):
            apply_random_actions(table, rng)
        for days in steps:
            downtime_driver.advance_time(days, "day")
        results.append(get_comparable_state(table))
    assert results[0] == results[1]


def test_ten_years_of_random_play_keep_every_cap_and_undo_to_the_start(campaign_fixture):
    downtime_driver, _ = create_party(campaign_fixture, random_events=True)
    downtime_driver.update_row(downtime_driver.town, base_rank=6)
    start, first, rng = campaign_fixture.read_rows(), campaign_fixture.campaign.revision + 1, random.Random(7)
    top_rank = 0
    while (game := campaign_fixture.load_game()).today < 10 * game.calendar.year:
        apply_random_actions(campaign_fixture, rng)
        top_rank = max(top_rank, downtime_driver.get_stat_values()[0])
        with campaign_fixture.edit_and_commit() as game:
            simulation.advance_time(game, game.today + 31)
        top_rank = max(top_rank, downtime_driver.get_stat_values()[0])
        for kind, per_rank in (("happiness", 4), ("maintenance", 2), ("defenders", 2)):
            assert sum(m.amount for m in game.where(Modifier, source=f"task:{kind}")) <= per_rank * top_rank
        for pc in game.all(Character):
            assert pc.practice_xp <= 2
            assert sum(task.takes_slot for task in game.where(Task, character=pc)) <= 2
    assert campaign_fixture.load_game().query_history(ChronicleEntry).count() > 500
    assert campaign_fixture.load_game().first(Community).population != 300
    with ledger.lock_game(campaign_fixture.campaign.pk, campaign_fixture.gm) as game:
        undo.rewind_to_entry(game, first)
    assert campaign_fixture.read_rows() == start
