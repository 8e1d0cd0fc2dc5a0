"""Undo reverts one entry, and keeps what the GM and the players have done since."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.models import ChronicleEntry, LedgerEntry
from campaigns.persistence import ledger, undo
from campaigns.persistence.changes import get_tracked_fields
from campaigns.persistence.revert.policies import MERGE_POLICIES
from campaigns.services import memberships
from characters.models import Character, Item
from characters.services import pools, stock
from communities.models import Community, Resident
from crafting.models import Plan
from downtime.models import CustomTask, Task
from settlements.models import Settlement
from tests.downtime.driver import DowntimeDriver, get_page_text
from tests.fixtures import create_client, get_or_create_user, parse_form_data, submit_form


@pytest.fixture
def downtime_driver(campaign_fixture):
    return DowntimeDriver(campaign_fixture)


@pytest.fixture
def pc(downtime_driver):
    return downtime_driver.create_pc(shins=10)


def advance_month(downtime_driver):
    downtime_driver.advance_time()
    return downtime_driver.table.campaign.revision


def commit_change(campaign_fixture, member, summary, change):
    """Run `change(game)` as `member`, and return the number of its ledger entry."""
    game = campaign_fixture.load_game(member)
    change(game)
    return ledger.commit_changes(game, summary).number


def set_fields(campaign_fixture, member, row, **values):
    def assign_values(game):
        for name, value in values.items():
            setattr(game.get(type(row), row.pk), name, value)

    return commit_change(campaign_fixture, member, f"Set {values}", assign_values)


def move_io(campaign_fixture, member, pc, units):
    def give_io(game):
        stock.add_stock(game, game.get(Character, pc.pk), "io", units, "Test")

    return commit_change(campaign_fixture, member, f"{units:+} io", give_io)


def add_item(campaign_fixture, client, pc, name="Gravity nullifier"):
    submit_form(client, campaign_fixture.build_url("characters:add", pc, "items"), name=name, kind="cypher")
    return campaign_fixture.load_game().first(Item, name=name)


def list_dependents(campaign_fixture, number):
    return [entry.number for entry in undo.plan_undo(campaign_fixture.load_game(), number).dependents]


def test_merge_policies_name_only_fields_that_exist():
    for model, policy in MERGE_POLICIES.items():
        names = {*policy.counters, *policy.damage_counters, *policy.last_write_wins, *policy.collections}
        names |= {*(policy.natural_key or ()), *filter(None, [policy.quantity])}
        assert names <= get_tracked_fields(model).keys(), model


def test_undoing_a_month_keeps_what_players_did_since_and_offers_redo(
    downtime_driver, pc, campaign_fixture, gm, player
):
    number = advance_month(downtime_driver)
    add_item(campaign_fixture, player, pc)
    submit_form(player, campaign_fixture.build_url("characters:edit", pc), notes="Owes Brack a favour")
    downtime_driver.enqueue_task(pc, "relax")
    desk = gm.post(campaign_fixture.build_url("campaigns:undo", number), follow=True)
    assert campaign_fixture.load_game().today == 0
    assert [item.name for item in downtime_driver.list_rows(Item)] == ["Gravity nullifier"]
    assert campaign_fixture.reload_row(pc).notes == "Owes Brack a favour"
    assert [task.kind for task in downtime_driver.list_rows(Task)] == ["relax"]
    assert campaign_fixture.build_url("campaigns:redo", number) in desk.text


def test_undoing_a_month_leaves_newcomers_their_characters(downtime_driver, campaign_fixture, gm):
    spare = downtime_driver.create_pc("Spare", player_id=None)
    number = advance_month(downtime_driver)
    invited = memberships.accept_invite(
        memberships.create_invite(campaign_fixture.load_game(), character_id=spare.pk),
        get_or_create_user("invited"),
    )
    newcomer = memberships.accept_invite(
        memberships.create_invite(campaign_fixture.load_game()), get_or_create_user("newcomer")
    )
    submit_form(
        create_client(newcomer.user), campaign_fixture.build_url("characters:new"), name="Pim", type="jack"
    )
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    assert campaign_fixture.load_game().today == 0
    assert {pc.name: pc.player_id for pc in downtime_driver.list_rows(Character)} == {
        "Spare": invited.pk,
        "Pim": newcomer.pk,
    }


def test_undoing_a_typo_in_the_chronicle_takes_only_the_typo(
    downtime_driver, pc, campaign_fixture, gm, player
):
    submit_form(gm, campaign_fixture.build_url("downtime:new_entry"), text="Teh wall holds.")
    number = campaign_fixture.campaign.revision
    player.post(campaign_fixture.build_url("characters:spend", pc, "might"))
    add_item(campaign_fixture, player, pc)
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    assert (
        downtime_driver.get_chronicle_text(),
        campaign_fixture.reload_row(pc).might_spent,
        len(downtime_driver.list_rows(Item)),
    ) == ("", 1, 1)


def test_redo_outlasts_later_changes(downtime_driver, pc, campaign_fixture, gm, player):
    number = advance_month(downtime_driver)
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    player.post(campaign_fixture.build_url("characters:spend", pc, "might"))
    assert (
        campaign_fixture.build_url("campaigns:redo", number)
        in gm.get(campaign_fixture.build_url("campaigns:home")).text
    )
    gm.post(campaign_fixture.build_url("campaigns:redo", number))
    assert (campaign_fixture.load_game().today, campaign_fixture.reload_row(pc).might_spent) == (31, 1)


def test_a_task_cancelled_after_its_payout_pays_again_and_then_stops(
    downtime_driver, pc, campaign_fixture, gm, player
):
    task = downtime_driver.enqueue_task(pc, "happiness", repeat=True)
    number = advance_month(downtime_driver)
    player.post(campaign_fixture.build_url("downtime:cancel", task))
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    # Rank 2 gives 6 health, and the task adds 1 for each month.
    assert downtime_driver.get_stat_block().health.value == 6
    downtime_driver.advance_time(2)
    assert (downtime_driver.get_stat_block().health.value, downtime_driver.list_rows(Task)) == (7, [])


def test_a_task_cancelled_midway_stays_cancelled_and_loses_the_undone_month(
    downtime_driver, pc, campaign_fixture, gm, player
):
    campaign_fixture.add(CustomTask(name="Long vigil", months=4))
    task = downtime_driver.enqueue_task(pc, "own-1")
    downtime_driver.advance_time(2)
    month_number = advance_month(downtime_driver)
    player.post(campaign_fixture.build_url("downtime:cancel", task))
    cancel_number = campaign_fixture.campaign.revision
    gm.post(campaign_fixture.build_url("campaigns:undo", month_number))
    assert (campaign_fixture.load_game().today, downtime_driver.list_rows(Task)) == (62, [])
    player.post(campaign_fixture.build_url("campaigns:undo", cancel_number))
    assert campaign_fixture.reload_row(task).progress == 62
    gm.post(campaign_fixture.build_url("campaigns:redo", month_number))
    assert campaign_fixture.reload_row(task).progress == 93


def test_a_player_undoes_a_cancelled_task_and_redoes_it(downtime_driver, pc, campaign_fixture, player):
    campaign_fixture.add(CustomTask(name="Long vigil", months=4))
    task = downtime_driver.enqueue_task(pc, "own-1")
    downtime_driver.advance_time(3)
    home = player.post(campaign_fixture.build_url("downtime:cancel", task), follow=True)
    number = campaign_fixture.campaign.revision
    assert campaign_fixture.build_url("campaigns:undo", number) in home.text
    home = player.post(campaign_fixture.build_url("campaigns:undo", number), follow=True)
    assert (campaign_fixture.reload_row(task).progress, campaign_fixture.reload_row(task).days) == (93, 124)
    assert campaign_fixture.build_url("campaigns:redo", number) in home.text
    player.post(campaign_fixture.build_url("campaigns:redo", number))
    assert downtime_driver.list_rows(Task) == []


def test_a_player_undoes_the_removal_of_gear_from_their_list_of_changes(pc, campaign_fixture, player):
    item = add_item(campaign_fixture, player, pc)
    player.post(campaign_fixture.build_url("characters:change", pc, "items", item), {"remove": ""})
    undo_url = campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision)
    player.post(campaign_fixture.build_url("characters:spend", pc, "might"))
    assert undo_url in player.get(campaign_fixture.build_url("campaigns:own_changes")).text
    player.post(undo_url)
    assert (campaign_fixture.reload_row(item).name, campaign_fixture.reload_row(pc).might_spent) == (
        "Gravity nullifier",
        1,
    )


def test_a_player_cannot_revert_or_read_what_others_did(pc, campaign_fixture, player):
    number = commit_change(
        campaign_fixture,
        campaign_fixture.gm,
        "Vexmarrow",
        lambda game: game.add_chronicle_entry("A plot", secret=True),
    )
    for route in ("campaigns:undo", "campaigns:redo", "campaigns:rewind"):
        assert {
            send(campaign_fixture.build_url(route, number)).status_code for send in (player.get, player.post)
        } == {403}
    assert "Vexmarrow" not in player.get(campaign_fixture.build_url("campaigns:own_changes")).text


def test_a_player_cannot_undo_a_roll(pc, campaign_fixture, player):
    player.post(campaign_fixture.build_url("characters:spend", pc, "might"))
    player.post(campaign_fixture.build_url("characters:recover", pc, "might"))
    response = player.post(
        campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision), follow=True
    )
    assert "Dice were rolled" in response.text
    assert campaign_fixture.reload_row(pc).might_spent == 0


def test_a_player_cannot_undo_an_old_change(pc, campaign_fixture, player):
    item = add_item(campaign_fixture, player, pc)
    LedgerEntry.objects.update(made_at=timezone.now() - timedelta(days=8))
    assert (
        "7 days"
        in player.post(
            campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision), follow=True
        ).text
    )
    assert campaign_fixture.reload_row(item)


def test_a_player_cannot_undo_what_a_later_change_needs_and_is_not_told_which(pc, campaign_fixture, player):
    item = add_item(campaign_fixture, player, pc)
    number = campaign_fixture.campaign.revision
    set_fields(campaign_fixture, campaign_fixture.gm, item, notes="Vexmarrow")
    response = player.post(campaign_fixture.build_url("campaigns:undo", number), follow=True)
    assert "only the GM can undo it" in response.text
    assert "Vexmarrow" not in response.text
    assert campaign_fixture.reload_row(item)


def test_a_player_cannot_redo_what_the_gm_undid(pc, campaign_fixture, gm, player):
    item = add_item(campaign_fixture, player, pc)
    number = campaign_fixture.campaign.revision
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    player.post(campaign_fixture.build_url("campaigns:redo", number))
    assert campaign_fixture.reload_row(item) is None


def test_counters_merge_as_differences(pc, campaign_fixture):
    number = set_fields(campaign_fixture, campaign_fixture.gm, pc, shins=15)
    set_fields(campaign_fixture, campaign_fixture.player, pc, shins=12)
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert campaign_fixture.reload_row(pc).shins == 10 - 3


def test_a_dependent_is_shown_first_its_author_is_told_and_one_redo_restores_both(
    pc, campaign_fixture, gm, player
):
    number = set_fields(campaign_fixture, campaign_fixture.gm, pc, shins=110)
    spent_number = set_fields(campaign_fixture, campaign_fixture.player, pc, shins=20)
    add_item(campaign_fixture, player, pc)
    rows_before = campaign_fixture.read_rows()
    confirmation = gm.post(campaign_fixture.build_url("campaigns:undo", number), follow=True)
    assert [entry.number for entry in confirmation.context["undone_entries"]] == [spent_number]
    assert campaign_fixture.read_rows() == rows_before
    gm.post(campaign_fixture.build_url("campaigns:undo", number), parse_form_data(confirmation))
    assert (campaign_fixture.reload_row(pc).shins, len(campaign_fixture.load_game().all(Item))) == (10, 1)
    assert "The GM has undone a change of yours Got it Set {'shins': 20}" in get_page_text(
        player.get(campaign_fixture.build_url("campaigns:home"))
    )
    gm.post(campaign_fixture.build_url("campaigns:redo", number))
    assert campaign_fixture.read_rows() == rows_before
    assert "undo-notices" not in player.get(campaign_fixture.build_url("campaigns:home")).text


def test_a_notice_is_dismissed(pc, campaign_fixture, gm, player):
    add_item(campaign_fixture, player, pc)
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert "undo-notices" in player.get(campaign_fixture.build_url("characters:sheet", pc)).text
    assert (
        "undo-notices"
        not in player.post(campaign_fixture.build_url("campaigns:dismiss_undo_notices"), follow=True).text
    )


def test_a_confirmation_does_not_cover_a_dependent_that_came_after_it(campaign_fixture, gm):
    town = campaign_fixture.create_community()
    undo_url = campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision)
    campaign_fixture.add(Resident(community_id=town.pk, name="First"))
    confirmation = parse_form_data(gm.get(undo_url))
    campaign_fixture.add(Resident(community_id=town.pk, name="Second"))
    assert gm.post(undo_url, confirmation).url == undo_url
    assert len(campaign_fixture.load_game().all(Resident)) == 2


def test_go_back_to_here_undoes_everything_since(downtime_driver, pc, campaign_fixture, gm, player):
    rows_before = campaign_fixture.read_rows()
    number = advance_month(downtime_driver)
    add_item(campaign_fixture, player, pc)
    assert (
        campaign_fixture.build_url("campaigns:rewind", number)
        in gm.get(campaign_fixture.build_url("campaigns:undo", number)).text
    )
    submit_form(gm, campaign_fixture.build_url("campaigns:rewind", number))
    assert campaign_fixture.read_rows() == rows_before


def test_a_later_advance_depends_on_an_earlier_one(downtime_driver, campaign_fixture):
    first, second, third = (advance_month(downtime_driver) for _ in range(3))
    assert list_dependents(campaign_fixture, first) == [third, second]


def test_redoing_a_month_replaces_the_one_that_was_advanced_instead(downtime_driver, campaign_fixture, gm):
    number = advance_month(downtime_driver)
    undo.undo_entry(campaign_fixture.load_game(), number)
    replacement_number = advance_month(downtime_driver)
    confirmation = gm.post(campaign_fixture.build_url("campaigns:redo", number), follow=True)
    assert [entry.number for entry in confirmation.context["undone_entries"]] == [replacement_number]
    gm.post(campaign_fixture.build_url("campaigns:redo", number), parse_form_data(confirmation))
    assert campaign_fixture.load_game().today == 31


def test_redoing_a_month_redoes_the_one_before_it(downtime_driver, campaign_fixture):
    first, second = advance_month(downtime_driver), advance_month(downtime_driver)
    undo.undo_entry(campaign_fixture.load_game(), second)
    undo.undo_entry(campaign_fixture.load_game(), first)
    assert [entry.number for entry in undo.redo_entry(campaign_fixture.load_game(), second).dependents] == [
        first
    ]
    assert campaign_fixture.load_game().today == 62


def test_stock_merges_although_its_row_comes_and_goes(downtime_driver, pc, campaign_fixture):
    gained = move_io(campaign_fixture, campaign_fixture.gm, pc, 3)
    spent = move_io(campaign_fixture, campaign_fixture.player, pc, -3)
    assert list_dependents(campaign_fixture, gained) == [spent]
    move_io(campaign_fixture, campaign_fixture.player, pc, 5)
    undo.undo_entry(campaign_fixture.load_game(), spent)
    assert downtime_driver.get_stock(pc) == {"io": 8}
    undo.undo_entry(campaign_fixture.load_game(), gained)
    assert downtime_driver.get_stock(pc) == {"io": 5}


def test_points_spent_after_a_months_rest_add_to_those_spent_before(downtime_driver, pc, campaign_fixture):
    downtime_driver.run_service(lambda game: pools.adjust_pool(game, game.get(Character, pc.pk), "might", -4))
    number = advance_month(downtime_driver)
    set_fields(campaign_fixture, campaign_fixture.player, pc, might_spent=3)
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert campaign_fixture.reload_row(pc).might_spent == 7


def test_a_field_that_was_changed_and_changed_back_still_has_a_later_writer(pc, campaign_fixture):
    away = set_fields(campaign_fixture, campaign_fixture.gm, pc, present=False)
    later = [
        set_fields(campaign_fixture, campaign_fixture.player, pc, present=present)
        for present in (True, False)
    ]
    assert sorted(list_dependents(campaign_fixture, away)) == later


def test_house_rules_merge_one_by_one(campaign_fixture):
    number = commit_change(
        campaign_fixture, campaign_fixture.gm, "Few", lambda game: game.world.house_rules.update(few=4)
    )
    commit_change(
        campaign_fixture,
        campaign_fixture.gm,
        "Days",
        lambda game: game.world.house_rules.update(several_days=6),
    )
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert campaign_fixture.load_game().world.house_rules == {"several_days": 6}


def test_a_task_depends_on_the_custom_kind_that_it_names(downtime_driver, pc, campaign_fixture):
    campaign_fixture.add(CustomTask(name="Long vigil", months=4))
    number = campaign_fixture.campaign.revision
    downtime_driver.enqueue_task(pc, "own-1")
    assert list_dependents(campaign_fixture, number) == [campaign_fixture.campaign.revision]


def test_a_restored_row_takes_a_new_serial_if_its_own_has_been_reused(campaign_fixture):
    first = campaign_fixture.create_community("First")
    number = commit_change(
        campaign_fixture,
        campaign_fixture.gm,
        "Removed",
        lambda game: game.remove(game.get(Community, first.pk)),
    )
    campaign_fixture.create_community("Second")
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert [(row.name, row.serial) for row in campaign_fixture.load_game().all(Community)] == [
        ("Second", 1),
        ("First", 2),
    ]


def test_a_row_that_has_taken_a_one_to_one_place_is_a_dependent(campaign_fixture):
    town = campaign_fixture.create_community()
    old = campaign_fixture.add(Settlement(name="Old", community_id=town.pk))
    number = commit_change(
        campaign_fixture,
        campaign_fixture.gm,
        "Removed",
        lambda game: game.remove(game.get(Settlement, old.pk)),
    )
    campaign_fixture.add(Settlement(name="New", community_id=town.pk))
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert [row.pk for row in campaign_fixture.load_game().all(Settlement)] == [old.pk]


def test_undoing_one_roll_does_not_deal_a_later_roll_again(campaign_fixture):
    def roll_check(game):
        game.add_chronicle_entry(str(game.get_next_attempt_dice("Check", "check").roll(1_000_000)))

    number, _ = (commit_change(campaign_fixture, campaign_fixture.gm, "Rolled", roll_check) for _ in range(2))
    undo.undo_entry(campaign_fixture.load_game(), number)
    commit_change(campaign_fixture, campaign_fixture.gm, "Rolled", roll_check)
    assert len({line.text for line in campaign_fixture.load_game().query_history(ChronicleEntry)}) == 2


def test_an_undo_refuses_a_value_that_the_model_no_longer_allows(pc, campaign_fixture, gm):
    number = set_fields(campaign_fixture, campaign_fixture.gm, pc, tier=2)
    entry = LedgerEntry.objects.get(number=number)
    entry.changes[0]["before"]["tier"] = 9
    entry.save()
    assert (
        "the tier of a character would be 9"
        in gm.post(campaign_fixture.build_url("campaigns:undo", number), follow=True).text
    )
    assert campaign_fixture.reload_row(pc).tier == 2


def test_history_that_outlives_an_undone_month_takes_the_earlier_date(downtime_driver, campaign_fixture):
    number = advance_month(downtime_driver)
    commit_change(
        campaign_fixture,
        campaign_fixture.player,
        "Began",
        lambda game: game.add_chronicle_entry("Work starts."),
    )
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert ChronicleEntry.objects.get(text="Work starts.").day == 0
    undo.redo_entry(campaign_fixture.load_game(), number)
    assert ChronicleEntry.objects.get(text="Work starts.").day == 31


def test_a_plan_that_has_taken_a_former_name_is_a_dependent_of_the_rename(campaign_fixture):
    moth, mech = (campaign_fixture.add(Plan(name=name)) for name in ("Brass moth", "Brass mech"))
    number = set_fields(campaign_fixture, campaign_fixture.gm, moth, name="Second moth")
    later_number = set_fields(campaign_fixture, campaign_fixture.gm, mech, name="Brass moth")
    assert list_dependents(campaign_fixture, number) == [later_number]
