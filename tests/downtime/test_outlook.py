"""The outlook's caveats about rolls and decisions that it omits."""

from campaigns.models import DESTINY
from downtime.models import Event
from downtime.presenters.outlook import build_outlook
from morale import RULE_SET
from morale.models import Group


def test_a_plan_without_dice_has_nothing_left_out(downtime_driver, campaign_fixture, player):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")
    assert "Left out" not in player.get(campaign_fixture.build_url("downtime:outlook")).text


def test_stores_count_at_their_lowest_roll_and_it_says_so(downtime_driver, campaign_fixture, player):
    downtime_driver.update_row(downtime_driver.town, food_days=25)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="food", repeat=True)
    downtime_driver.open_event("food_depletion")
    assert (
        "counts here as 1 day, its least" in player.get(campaign_fixture.build_url("downtime:outlook")).text
    )
    # A month, 25 stored days and a week, and a day from each of the two months of work before then.
    assert build_outlook(campaign_fixture.load_game()).warnings[0].day == 31 + 25 + 6 + 2
    downtime_driver.faces = [1, 1]
    assert downtime_driver.advance_time(3).until + 1 == 31 + 25 + 6 + 2


def test_only_a_gm_hears_of_drafts(downtime_driver, campaign_fixture):
    campaign_fixture.add(Event(community_id=downtime_driver.town.pk, kind="vermin", name="Vermin"))
    assert build_outlook(campaign_fixture.load_game()).left_out == [
        "1 event draft that you have not accepted."
    ]
    assert build_outlook(campaign_fixture.load_game(campaign_fixture.player)).left_out == []


def test_morale_checks_are_named_as_left_out(downtime_driver, campaign_fixture):
    downtime_driver.run_service(lambda game: setattr(game.world, "rule_sets", [DESTINY, RULE_SET]))
    campaign_fixture.add(Group(name="Camp", founder=20))
    campaign_fixture.add(Group(name="Cell", founder=20, secret=True))
    assert build_outlook(campaign_fixture.load_game(campaign_fixture.player)).left_out == [
        "Morale Checks for Camp from Month 2, day 1, year 1, and whoever leaves after one."
    ]
