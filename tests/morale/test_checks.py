import pytest

from campaigns.persistence import undo
from morale.models import Check, Circumstance, Group, Person
from morale.services.group_checks import get_dissolution_endings
from tests.fixtures import parse_form_data, submit_form
from tests.morale.helpers import (
    advance_days,
    follow_redirect,
    get_chronicle_text,
    get_group_size,
    list_departures,
    roll_morale_check,
    set_house_rules,
    update_row,
)

pytestmark = pytest.mark.usefixtures("pc")
FAILURE, SUCCESS = "2 4", "5 6"


def test_a_group_becomes_a_community_at_thirteen(campaign_fixture, gm):
    few = campaign_fixture.add(Group(name="Few", founder=12))
    assert (
        "checks begin at 13"
        in submit_form(gm, campaign_fixture.build_url("morale:check", few, "morale")).text
    )
    advance_days(campaign_fixture, 12)
    assert campaign_fixture.reload_row(few).checks_made == 0
    submit_form(gm, campaign_fixture.build_url("morale:add_member", few), name="Thirteenth")
    assert "Few: 13 people make a community" in get_chronicle_text(campaign_fixture)
    advance_days(campaign_fixture, 6)
    assert campaign_fixture.reload_row(few).checks_made == 1


@pytest.mark.parametrize(
    ("faces", "modifier", "mood", "left"),
    [
        ("6 6", 0, "high_insight", 20),
        ("5 6", 2, "wild_success", 20),
        ("4 4", 0, "success", 20),
        ("3 4", 0, "failure", 15),
        ("1 2", -1, "dire_failure", 10),
        ("1 1", 0, "low_insight", 5),
    ],
)
def test_each_outcome_and_who_leaves(campaign_fixture, gm, group, faces, modifier, mood, left):
    campaign_fixture.add(Circumstance(group_id=group.pk, label="Weather", amount=modifier))
    roll_morale_check(campaign_fixture, gm, group, faces)
    assert (campaign_fixture.reload_row(group).mood, get_group_size(campaign_fixture, group)) == (mood, 20)
    for draft in list_departures(campaign_fixture):
        gm.post(campaign_fixture.build_url("morale:accept", draft))
    assert get_group_size(campaign_fixture, group) == left


def test_fed_clothed_and_mood_feed_the_morale_check(campaign_fixture, gm, group):
    roll_morale_check(campaign_fixture, gm, group, "6 6")
    for need, faces in (("fed", "1 1"), ("clothed", "2 3"), ("morale", "4 5")):
        submit_form(gm, campaign_fixture.build_url("morale:check", group, need), faces=faces)
    assert campaign_fixture.load_game().all(Check)[-1].modifier == 2 - 3 - 1 + 1
    assert campaign_fixture.reload_row(group).supply_outcomes == {}


def test_a_pc_who_pitches_in_rolls_with_their_own_scores(campaign_fixture, gm, player, group, pc):
    update_row(campaign_fixture, pc, acumen=2, skills={"farming": 3})
    submit_form(player, campaign_fixture.build_url("morale:edit_person", pc), pitches_in="fed")
    submit_form(gm, campaign_fixture.build_url("morale:check", group, "fed"), faces="4 5")
    assert "Wild Success (dice 4 and 5, +5, total 14)" in get_chronicle_text(campaign_fixture)


def test_a_modifier_counts_once_unless_it_lasts(campaign_fixture, gm, group):
    submit_form(gm, campaign_fixture.build_url("morale:add_circumstance", group), label="Feast", amount=2)
    submit_form(
        gm,
        campaign_fixture.build_url("morale:add_circumstance", group),
        label="Walls",
        amount=1,
        lasting="on",
    )
    roll_morale_check(campaign_fixture, gm, group, "3 4")
    roll_morale_check(campaign_fixture, gm, group, "3 4")
    assert [one.modifier for one in campaign_fixture.load_game().all(Check)] == [4, 2]


@pytest.mark.parametrize(("faces", "reason"), [("7 1", "A d6 cannot show 7"), ("3", "2 dice, not 1")])
def test_impossible_dice_change_nothing(campaign_fixture, gm, group, faces, reason):
    before = campaign_fixture.read_rows()
    assert (
        reason
        in submit_form(gm, campaign_fixture.build_url("morale:check", group, "morale"), faces=faces).text
    )
    assert campaign_fixture.read_rows() == before


def test_a_double_tap_rolls_once(campaign_fixture, gm, group):
    url = campaign_fixture.build_url("morale:check", group, "morale")
    form = parse_form_data(gm.get(url))
    gm.post(url, form)
    assert "just been rolled" in gm.post(url, form).text
    assert campaign_fixture.reload_row(group).checks_made == 1


def test_undo_is_exact_and_brings_the_same_dice(campaign_fixture, gm, group):
    before = campaign_fixture.read_rows()
    submit_form(gm, campaign_fixture.build_url("morale:check", group, "morale"))
    first = get_chronicle_text(campaign_fixture)
    gm.post(
        campaign_fixture.build_url(
            "campaigns:undo", undo.get_undoable_entries(campaign_fixture.load_game())[0].number
        )
    )
    assert campaign_fixture.read_rows() == before
    advance_days(campaign_fixture, 6)
    assert get_chronicle_text(campaign_fixture) == first


def test_leavers_can_be_stopped_by_name_and_by_number(campaign_fixture, gm, group):
    update_row(campaign_fixture, group, cohort=3, founder=14)
    ana, bo = (
        campaign_fixture.add(Person(name=name, group_id=group.pk, bond="cohort")) for name in ("Ana", "Bo")
    )
    roll_morale_check(campaign_fixture, gm, group, FAILURE)
    url = campaign_fixture.build_url("morale:departure", *list_departures(campaign_fixture))
    assert "Only 3 unnamed people are leaving" in submit_form(gm, url, stopped_unnamed=4).text
    submit_form(gm, url, stopped=[ana.pk], stopped_unnamed=1)
    assert (campaign_fixture.reload_row(ana).group_id, campaign_fixture.reload_row(bo).group_id) == (
        group.pk,
        None,
    )
    assert campaign_fixture.reload_row(group).crowd == {
        "cohort": 1,
        "convert": 0,
        "conscript": 0,
        "founder": 14,
    }
    assert "Bo and 2 others left Embers, and 2 stayed after all" in get_chronicle_text(campaign_fixture)


def test_everyone_can_be_stopped(campaign_fixture, gm, group):
    roll_morale_check(campaign_fixture, gm, group, FAILURE)
    gm.post(campaign_fixture.build_url("morale:stop", *list_departures(campaign_fixture)))
    assert (
        get_group_size(campaign_fixture, group),
        list_departures(campaign_fixture),
        campaign_fixture.reload_row(group).failures,
    ) == (20, [], 1)


def test_two_drafts_never_name_the_same_people(campaign_fixture, gm, group):
    roll_morale_check(campaign_fixture, gm, group, "1 1")
    roll_morale_check(campaign_fixture, gm, group, "1 1")
    assert [draft.unnamed for draft in list_departures(campaign_fixture)] == [
        15,
        3,
    ]  # 75% of 20, then of the 5 who were staying


def test_unattended_departures_go_after_a_week(campaign_fixture, gm, group):
    set_house_rules(campaign_fixture, morale_accept_departures=1, morale_cadence=3)
    roll_morale_check(campaign_fixture, gm, group, FAILURE)
    advance_days(campaign_fixture, 5)
    assert get_group_size(campaign_fixture, group) == 20
    advance_days(campaign_fixture, 1)
    assert get_group_size(campaign_fixture, group) == 15


def test_only_three_failures_in_a_row_dissolve_it(campaign_fixture, gm, group):
    for faces in (FAILURE, FAILURE, SUCCESS, FAILURE, FAILURE):
        roll_morale_check(campaign_fixture, gm, group, faces)
    assert get_dissolution_endings(campaign_fixture.load_game()) == set()
    roll_morale_check(campaign_fixture, gm, group, FAILURE)
    assert get_dissolution_endings(campaign_fixture.load_game()) == {("Embers dissolves", False, group)}
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    assert (
        get_group_size(campaign_fixture, group),
        get_dissolution_endings(campaign_fixture.load_game()),
    ) == (1, set())


@pytest.fixture
def dissolving(campaign_fixture, gm, group):
    for _ in range(3):
        roll_morale_check(campaign_fixture, gm, group, FAILURE)
    return group


def test_a_leader_keeps_a_remnant_against_the_last_checks_mood(campaign_fixture, gm, dissolving):
    submit_form(gm, campaign_fixture.build_url("morale:rally", dissolving), faces="4 5")
    assert "Success (dice 4 and 5, +0, total 9)" in get_chronicle_text(campaign_fixture)
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    assert (
        get_group_size(campaign_fixture, dissolving),
        campaign_fixture.reload_row(dissolving).failures,
    ) == (1 + 5, 0)


def test_each_leader_has_one_try_at_a_remnant(campaign_fixture, gm, dissolving, pc):
    url = campaign_fixture.build_url("morale:rally", dissolving)
    submit_form(gm, url, faces="4 4")
    gm.post(url, {"leader": pc.pk, "attempt": 0, "faces": "6 6"})
    assert campaign_fixture.reload_row(dissolving).is_dissolving
    assert "Nobody is left to try" in gm.get(campaign_fixture.build_url("morale:group", dissolving)).text


def test_checks_come_weekly_when_played_alone(campaign_fixture, group):
    campaign_fixture.add(Circumstance(group_id=group.pk, label="Plenty", amount=20, lasting=True))
    advance_days(campaign_fixture, 31)
    assert [one.day for one in campaign_fixture.load_game().all(Check)] == [6, 12, 18, 24, 30]


def test_balance_fills_every_role_in_one_click(campaign_fixture, gm, group):
    update_row(campaign_fixture, group, gatherers=0, maintainers=19, safety=0)
    assert "Balanced the roles" in follow_redirect(
        gm, gm.post(campaign_fixture.build_url("morale:balance", group))
    )
    assert campaign_fixture.reload_row(group).crowd_roles == {"gatherers": 6, "maintainers": 4, "safety": 2}


def test_more_hands_than_people_are_refused(campaign_fixture, gm, group):
    page = submit_form(gm, campaign_fixture.build_url("morale:numbers", group), gatherers=15).text
    assert "20 in roles, out of 19 unnamed" in page


def test_an_advance_stops_the_day_before_a_dissolution(campaign_fixture, gm, group):
    campaign_fixture.add(Circumstance(group_id=group.pk, label="Plague", amount=-20, lasting=True))
    advance_result = advance_days(campaign_fixture, 31)
    assert (advance_result.until, campaign_fixture.reload_row(group).failures) == (17, 2)
    assert "Embers dissolves" in advance_result.halt
    assert advance_days(campaign_fixture, 14).until == 31
    assert campaign_fixture.reload_row(group).is_dissolving


def test_the_checks_are_in_the_preview(campaign_fixture, gm):
    page = gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": 1, "unit": "week"}).text
    assert all(f"{need} Check in Embers" in page for need in ("Fed", "Clothed", "Morale"))


def test_one_long_advance_equals_many_short_ones(campaign_fixture, gm, group):
    set_house_rules(campaign_fixture, morale_accept_departures=1)
    start = undo.get_undoable_entries(campaign_fixture.load_game())[0].number + 1
    advance_days(campaign_fixture, 15)
    at_once = get_chronicle_text(campaign_fixture), campaign_fixture.reload_row(group).crowd
    with campaign_fixture.edit_and_commit() as game:
        undo.undo_entry(game, start)
    for _ in range(15):
        advance_days(campaign_fixture, 1)
    assert (get_chronicle_text(campaign_fixture), campaign_fixture.reload_row(group).crowd) == at_once


def test_a_secret_group_dissolves_in_secret(campaign_fixture):
    cell = campaign_fixture.add(Group(name="Vexmarrow", cohort=20, failures=2, secret=True))
    campaign_fixture.add(Circumstance(group_id=cell.pk, label="Plague", amount=-20))
    advance_days(campaign_fixture, 6)
    advance_days(campaign_fixture, 1)
    assert "Vexmarrow dissolves" in get_chronicle_text(campaign_fixture)
    assert "Vexmarrow" not in get_chronicle_text(campaign_fixture, campaign_fixture.player)


def test_the_desk_says_what_drags_morale_down_and_offers_the_cure(campaign_fixture, gm, group, pc):
    update_row(campaign_fixture, pc, leads=False, influence=2, skills={"Inspiration": 1})
    update_row(campaign_fixture, group, gatherers=5)
    warnings = ("No leader", "Short of Gatherers", "Choose leaders", "Fill the roles")
    assert all(words in gm.get(campaign_fixture.build_url("campaigns:home")).text for words in warnings)
    assert "Ketta (+3)" in gm.get(campaign_fixture.build_url("morale:leaders", group)).text
    submit_form(gm, campaign_fixture.build_url("morale:leaders", group), leaders=[pc.pk])
    gm.post(campaign_fixture.build_url("morale:balance", group))
    assert not any(words in gm.get(campaign_fixture.build_url("campaigns:home")).text for words in warnings)


def test_a_group_that_falls_below_thirteen_and_regrows_starts_afresh(campaign_fixture, gm, group):
    for _ in range(2):
        roll_morale_check(campaign_fixture, gm, group, FAILURE)
    update_row(campaign_fixture, group, founder=2)
    update_row(campaign_fixture, group, founder=10)
    assert (campaign_fixture.reload_row(group).failures, campaign_fixture.reload_row(group).mood_label) == (
        0,
        "Untested",
    )
    roll_morale_check(campaign_fixture, gm, group, FAILURE)
    assert not campaign_fixture.reload_row(group).is_dissolving


def test_a_revealed_leaver_does_not_name_their_secret_group(campaign_fixture, gm, player):
    cell = campaign_fixture.add(Group(name="Vexmarrow", founder=13, secret=True))
    leaver = campaign_fixture.add(Person(name="Oss", group_id=cell.pk, bond="cohort"))
    roll_morale_check(campaign_fixture, gm, cell, FAILURE)
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    update_row(campaign_fixture, leaver, secret=False)
    page = player.get(campaign_fixture.build_url("morale:person", leaver)).text
    assert ("Oss left their last group" in page, "Vexmarrow" in page) == (True, False)
