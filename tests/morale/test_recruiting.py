import pytest

from morale.models import Group, Person
from tests.fixtures import parse_form_data, submit_form
from tests.morale.helpers import (
    advance_days,
    follow_redirect,
    get_chronicle_text,
    get_group_size,
    list_departures,
    roll_morale_check,
    submit_offer,
    update_row,
)

pytestmark = pytest.mark.usefixtures("pc")
ROLLS = {
    "high_insight": {"faces": "6 6"},
    "wild_success": {"faces": "5 6", "modifier": 3},
    "success": {"faces": "4 5"},
    "failure": {"faces": "4 4"},
    "dire_failure": {"faces": "1 2"},
    "low_insight": {"faces": "1 1"},
}


@pytest.mark.parametrize("outcome", ROLLS)
@pytest.mark.parametrize("approach", ["cohort", "conscript", "convert"])
def test_who_joins(campaign_fixture, gm, group, npc, approach, outcome):
    submit_offer(campaign_fixture, gm, npc, approach=approach, pitch="Come", **ROLLS[outcome])
    would_apprentice = outcome in {"high_insight", "wild_success"}
    joins = would_apprentice or outcome == "success" or (approach, outcome) == ("conscript", "failure")
    npc = campaign_fixture.reload_row(npc)
    assert (get_group_size(campaign_fixture, group), bool(npc.would_serve)) == (20 + joins, would_apprentice)
    assert npc.bond == (approach if joins else "founder")


@pytest.mark.parametrize(
    ("approach", "outcome", "morale", "stays"),
    [
        ("cohort", "success", "5 6", False),
        ("cohort", "wild_success", "5 6", True),
        ("conscript", "success", "5 6", False),
        ("conscript", "failure", "5 6", False),
        ("convert", "success", "5 6", True),
        ("convert", "success", "3 4", False),
    ],
)
def test_who_stays_past_the_next_check(campaign_fixture, gm, group, npc, approach, outcome, morale, stays):
    submit_offer(campaign_fixture, gm, npc, approach=approach, pitch="Come", **ROLLS[outcome])
    roll_morale_check(campaign_fixture, gm, group, morale)
    for draft in list_departures(campaign_fixture):
        gm.post(campaign_fixture.build_url("morale:accept", draft))
    npc = campaign_fixture.reload_row(npc)
    assert (npc.group is not None, npc.commitment) == (stays, "firm")


def test_a_first_impression_is_made_once_and_counts_in_recruiting(campaign_fixture, gm, npc):
    submit_form(gm, campaign_fixture.build_url("morale:meet", npc), faces="6 6")
    assert (
        "already made a first impression"
        in submit_form(gm, campaign_fixture.build_url("morale:meet", npc)).text
    )
    submit_offer(campaign_fixture, gm, npc, faces="3 4")
    assert "Success (dice 3 and 4, +2, total 9)" in get_chronicle_text(campaign_fixture)


def test_a_failed_cohort_waits_for_circumstances_to_change(campaign_fixture, gm, player, npc):
    submit_offer(campaign_fixture, gm, npc, **ROLLS["failure"])
    assert "circumstances have changed" in submit_offer(campaign_fixture, player, npc, pitch="Please").text
    assert player.post(campaign_fixture.build_url("morale:reopen", npc)).status_code == 403
    gm.post(campaign_fixture.build_url("morale:reopen", npc))
    assert submit_offer(campaign_fixture, player, npc).status_code == 302


def test_a_failed_convert_will_hear_a_different_pitch(campaign_fixture, gm, player, npc):
    submit_offer(campaign_fixture, gm, npc, approach="convert", pitch="The light", **ROLLS["failure"])
    assert "how this approach differs" in submit_offer(campaign_fixture, player, npc, pitch="The light").text
    assert (
        submit_offer(campaign_fixture, player, npc, approach="convert", pitch="Warm beds").status_code == 302
    )


def test_a_player_cannot_set_the_dice_or_a_modifier(campaign_fixture, player, npc):
    submit_offer(campaign_fixture, player, npc, faces="9 9", modifier=20)
    assert ", +0, total" in campaign_fixture.reload_row(npc).last_answer


def test_the_odds_follow_the_form_and_roll_nothing(campaign_fixture, player, pc, npc):
    update_row(campaign_fixture, pc, influence=1, skills={"Barter": 2})
    url, before = campaign_fixture.build_url("morale:recruit", npc), campaign_fixture.read_rows()
    form = {**parse_form_data(player.get(url)), "skill": "barter"}
    assert "72%" in player.post(url, form, headers={"HX-Request": "true"}).text  # 6 or more: 26 of 36
    assert campaign_fixture.read_rows() == before


def test_a_member_who_is_sought_out_stays_whatever_the_dice_say(campaign_fixture, gm, group):
    founder = campaign_fixture.add(Person(name="Ana", group_id=group.pk))
    submit_offer(campaign_fixture, gm, founder, **ROLLS["low_insight"])
    assert (
        campaign_fixture.reload_row(founder).group_id,
        campaign_fixture.reload_row(founder).commitment,
    ) == (group.pk, "firm")


@pytest.fixture
def apprentice(campaign_fixture, gm, player, npc):
    submit_offer(campaign_fixture, gm, npc, **ROLLS["high_insight"])
    player.post(campaign_fixture.build_url("morale:take", npc))
    return campaign_fixture.reload_row(npc)


def test_an_apprentice_needs_a_wild_success_or_a_high_insight(campaign_fixture, gm, npc):
    submit_offer(campaign_fixture, gm, npc, **ROLLS["success"])
    assert "takes a Wild Success" in follow_redirect(
        gm, gm.post(campaign_fixture.build_url("morale:take", npc))
    )


def test_a_second_apprentice_is_refused_until_the_first_is_released(
    campaign_fixture, gm, player, pc, apprentice
):
    second = campaign_fixture.add(Person(name="Bo"))
    submit_offer(campaign_fixture, gm, second, **ROLLS["wild_success"])
    take = campaign_fixture.build_url("morale:take", second)
    assert "already has an apprentice, Oss" in follow_redirect(player, player.post(take))
    player.post(campaign_fixture.build_url("morale:release", apprentice))
    player.post(take)
    assert (
        campaign_fixture.reload_row(second).master_id,
        campaign_fixture.reload_row(apprentice).master_id,
    ) == (pc.pk, None)


def test_three_cdp_raise_one_attribute_and_five_raise_five_skill_steps(campaign_fixture, player, apprentice):
    reason, skills = (
        campaign_fixture.build_url("morale:raise_attribute", apprentice, "reason"),
        campaign_fixture.build_url("morale:raise_skill", apprentice),
    )
    player.post(reason)
    assert "costs 3 CDP, with 0" in follow_redirect(player, player.post(reason))
    for skill in ("Barter", "barter", "Barter", "Barter"):
        submit_form(player, skills, skill=skill)
    assert "+4 is the limit" in submit_form(player, skills, skill="Barter").text
    submit_form(player, skills, skill="Tactics")
    assert "costs 1 CDP, with 0" in submit_form(player, skills, skill="Tactics").text
    grown = campaign_fixture.reload_row(apprentice)
    assert (grown.reason, grown.skills) == (1, {"Barter": 4, "Tactics": 1})
    assert player.get(campaign_fixture.build_url("morale:talents", apprentice)).status_code == 403


def test_cdp_are_passed_on(campaign_fixture, gm, player, pc, apprentice):
    submit_form(gm, campaign_fixture.build_url("morale:award", pc), amount=4)
    assert (
        "has 4 CDP, not 5"
        in submit_form(player, campaign_fixture.build_url("morale:pass_on", apprentice), amount=5).text
    )
    submit_form(player, campaign_fixture.build_url("morale:pass_on", apprentice), amount=3)
    assert (campaign_fixture.reload_row(pc).cdp, campaign_fixture.reload_row(apprentice).cdp) == (1, 3)


def test_a_month_trains_one_skill_to_a_level_below_the_masters(campaign_fixture, player, pc, apprentice):
    submit_form(player, campaign_fixture.build_url("morale:talents", pc), new_skill_0="Barter", new_level_0=3)
    update_row(campaign_fixture, apprentice.group, founder=0, cohort=0, gatherers=0, maintainers=0, safety=0)
    submit_form(player, campaign_fixture.build_url("morale:train", apprentice), skill="Barter")
    assert (
        "one skill at a time"
        in submit_form(player, campaign_fixture.build_url("morale:train", apprentice), skill="Barter").text
    )
    advance_days(campaign_fixture, 30)
    assert campaign_fixture.reload_row(apprentice).skills == {}
    advance_days(campaign_fixture, 1)
    assert campaign_fixture.reload_row(apprentice).skills == {"Barter": 2}


def test_an_apprentice_recruits_in_the_masters_name(campaign_fixture, gm, pc, apprentice):
    stranger = campaign_fixture.add(Person(name="Bo"))
    submit_offer(campaign_fixture, gm, stranger, speaker=apprentice.pk, **ROLLS["high_insight"])
    assert campaign_fixture.reload_row(stranger).would_serve_id == pc.pk


def test_a_player_gives_their_apprentice_a_profession_and_nothing_of_the_gms(
    campaign_fixture, player, apprentice
):
    submit_form(
        player,
        campaign_fixture.build_url("morale:edit_person", apprentice),
        profession="Tinker",
        leads="on",
        group="",
    )
    edited = campaign_fixture.reload_row(apprentice)
    assert (edited.profession, edited.leads, edited.group_id) == ("Tinker", False, apprentice.group_id)


def test_a_player_speaks_only_for_their_own(campaign_fixture, player, npc):
    dorrun = campaign_fixture.create_character("Dorrun", player_id=None)
    other = campaign_fixture.load_game().first(Person, character=dorrun)
    for name in ("edit_person", "talents", "release", "raise_skill"):
        assert player.post(campaign_fixture.build_url(f"morale:{name}", other)).status_code == 403
    assert submit_offer(campaign_fixture, player, npc, speaker=other.pk).status_code == 200
    assert campaign_fixture.reload_row(npc).offers_heard == 0


def test_a_new_pc_joins_the_party(campaign_fixture, group):
    campaign_fixture.create_character("Dorrun")
    assert get_group_size(campaign_fixture, group) == 21


def test_winning_back_the_only_leaver_ends_the_draft(campaign_fixture, gm, group, npc):
    submit_offer(campaign_fixture, gm, npc, **ROLLS["success"])
    roll_morale_check(campaign_fixture, gm, group, "5 6")
    assert len(list_departures(campaign_fixture)) == 1
    gm.post(campaign_fixture.build_url("morale:reopen", npc))
    submit_offer(campaign_fixture, gm, npc, **ROLLS["wild_success"])
    assert list_departures(campaign_fixture) == []


def test_a_gm_can_offer_anyone_as_an_apprentice(campaign_fixture, gm, player, group, pc, npc):
    submit_form(gm, campaign_fixture.build_url("morale:edit_person", npc), would_serve=pc.pk)
    player.post(campaign_fixture.build_url("morale:take", npc))
    assert (campaign_fixture.reload_row(npc).master_id, campaign_fixture.reload_row(npc).group_id) == (
        pc.pk,
        group.pk,
    )


@pytest.mark.parametrize(
    ("founders", "outcome", "escapes"), [(0, "failure", True), (0, "success", False), (10, "failure", False)]
)
def test_an_unwilling_conscript_does_not_wait_for_a_check_that_never_comes(
    campaign_fixture, gm, group, npc, founders, outcome, escapes
):
    update_row(campaign_fixture, group, founder=founders)
    submit_offer(campaign_fixture, gm, npc, approach="conscript", pitch="Or else", **ROLLS[outcome])
    advance_days(campaign_fixture, 3)
    assert [draft.pk for draft in list_departures(campaign_fixture)] == [
        campaign_fixture.reload_row(npc).departure_id
    ] * escapes


@pytest.mark.parametrize("outcome", ROLLS)
@pytest.mark.parametrize("approach", ["cohort", "conscript", "convert"])
def test_only_the_two_best_outcomes_win_over_a_rival_leader(campaign_fixture, gm, group, approach, outcome):
    rivals = campaign_fixture.add(Group(name="Rivals"))
    leader = campaign_fixture.add(Person(name="Varn", group_id=rivals.pk, leads=True))
    assert (
        "Only a Wild Success or a High Insight"
        in gm.get(campaign_fixture.build_url("morale:person", leader)).text
    )
    submit_offer(campaign_fixture, gm, leader, approach=approach, pitch="Or else", **ROLLS[outcome])
    expected = (group.pk, False) if outcome in {"high_insight", "wild_success"} else (rivals.pk, True)
    assert (
        campaign_fixture.reload_row(leader).group_id,
        campaign_fixture.reload_row(leader).leads,
    ) == expected


def test_an_apprentice_cannot_be_put_in_a_secret_group(campaign_fixture, gm, apprentice):
    cell = campaign_fixture.add(Group(name="Vexmarrow", secret=True))
    response = submit_form(gm, campaign_fixture.build_url("morale:edit_person", apprentice), group=cell.pk)
    assert response.context["form"].has_error("group", "secret_group")


def test_skills_sort_by_unicode_collation(campaign_fixture, gm, pc):
    update_row(campaign_fixture, pc, skills={"Zither": 1, "Épée": 1, "barter": 1})
    page = gm.get(campaign_fixture.build_url("morale:person", pc)).text
    assert page.index("barter") < page.index("Épée") < page.index("Zither")
