"""Every event. The town is rank 2: health 6, infrastructure 6, damage 2."""

import pytest

from characters.models import Follower
from communities.models import Area, Structure
from communities.rules.stats import Scope
from downtime.models import CustomEvent, Event, Festival, Halt, Task, Treaty
from downtime.rules import house_rules
from downtime.rules.events import build_event_kinds
from downtime.rules.events import roll_ranges as d100
from tests.downtime.driver import expect_violation
from tests.fixtures import submit_form

BASELINE, RANK_1, RANK_3 = (2, 6, 6, 2), (1, 3, 3, 1), (3, 9, 9, 3)
# The book's table: the last face of each event.
BOOK_LAST_FACES = {
    **{
        "water_depletion": 3,
        "food_depletion": 6,
        "enriched": 9,
        "amazing_weather": 12,
        "horrible_weather": 16,
    },
    **{
        "vermin": 20,
        "lethal_accident": 24,
        "visitor": 28,
        "quake": 32,
        "sterility": 36,
        "order_of_truth": 40,
    },
    **{"malfunction": 44, "resources": 48, "theft": 52, "trade": 56, "banditry": 60, "festival": 64},
    **{
        "entertainment": 68,
        "refugees": 72,
        "factionalization": 76,
        "mechs": 80,
        "intercommunity_conflict": 84,
    },
    **{
        "abhumans": 88,
        "leak": 90,
        "energy": 92,
        "coup": 93,
        "assassination": 94,
        "flood": 95,
        "great_fire": 96,
    },
    **{"reactive_rip": 97, "falling_star": 98, "timeslips": 99, "iron_wind": 100},
}
CLOSED = None


def test_the_table_is_the_books():
    lows = [1, *(high + 1 for high in BOOK_LAST_FACES.values())]
    assert {
        key: kind.roll_range for key, kind in build_event_kinds(house_rules.get_event_amounts()).items()
    } == {key: (low, high) for (key, high), low in zip(BOOK_LAST_FACES.items(), lows, strict=False)}


# An event kind and its cause, then steps: a resolution's label, days to advance, expected stats, or CLOSED.
SCENARIOS = [
    ("water_depletion", 0, 17, BASELINE, 1, RANK_1, "Water flows again", BASELINE, CLOSED),
    ("food_depletion", 0, 30, BASELINE, 1, RANK_1, "There is food again", BASELINE, CLOSED),
    ("sterility", 0, 312, BASELINE, 1, RANK_1, "Children are born again", BASELINE, CLOSED),
    ("vermin", 0, (2, 6, 4, 2), 100, (2, 6, 4, 2), "Cleared out and repaired", BASELINE, CLOSED),
    ("visitor", 0, (2, 8, 6, 2), 4, (2, 8, 6, 2), 1, BASELINE, CLOSED),
    ("banditry", 0, RANK_1, 400, RANK_1, "The road is safe again", BASELINE, CLOSED),
    ("factionalization", 0, (2, 4, 6, 2), "Peace is made", BASELINE, CLOSED),
    ("assassination", 0, RANK_1, "The guilty are brought to justice", BASELINE, CLOSED),
    (
        "theft",
        0,
        92,
        BASELINE,
        1,
        (2, 5, 6, 2),
        700,
        (2, 3, 6, 2),
        "The thief is stopped",
        17,
        (2, 3, 6, 2),
        1,
        BASELINE,
    ),
    ("theft", 0, 93, "Stopped, and the goods returned", BASELINE, CLOSED),
    ("order_of_truth", 0, "Invite them in", BASELINE, "Their troubles are settled", RANK_3, CLOSED),
    ("malfunction", 0, BASELINE, "It serves as a weapon", (2, 6, 6, 3), CLOSED),
    ("malfunction", 2, (2, 3, 6, 2), "It is made safe", BASELINE, CLOSED),
    ("refugees", 0, "Take them in", 5, BASELINE, 1, (2, 7, 6, 2), CLOSED),
    ("festival", 0, "It is a success", (2, 9, 6, 2), CLOSED, 31, BASELINE, 282, (2, 9, 6, 2), 31, BASELINE),
    ("leak", 0, 2, (2, 4, 6, 2), 20, (2, 1, 6, 2), "The leak is fixed", BASELINE, "Put to use", CLOSED),
    ("leak", 2, 3, (2, 6, 3, 2)),
    ("coup", 0, BASELINE, "It turns violent", RANK_1, "A new order settles in", BASELINE, CLOSED),
    ("timeslips", 0, BASELINE, "It grows worse", (2, 5, 5, 2), "Time runs true again", BASELINE, CLOSED),
    ("flood", 0, RANK_1, "The rescue is well led", CLOSED, 92, RANK_1, 1, BASELINE),
    ("flood", 0, "The rescue fails", 938, RANK_1, 1, BASELINE),
    ("great_fire", 0, "Put out quickly", CLOSED, (2, 6, 2, 2), 93, BASELINE),
    ("great_fire", 0, "It burns itself out", RANK_1, 939, BASELINE),
    ("great_fire", 0, "Nothing is left", (2, 0, 0, 2)),
    ("quake", 0, (2, 6, 3, 2), "Braced in time", 185, (2, 6, 3, 2), 1, BASELINE, CLOSED),
    ("quake", 0, 18, (1, 3, 1, 1), 186, RANK_1, CLOSED),
    ("quake", 0, "The town is levelled", (2, 6, 0, 2), CLOSED, 30, (2, 6, 0, 2)),
    ("falling_star", 1, "Everyone is moved to safety", (2, 6, 0, 2), CLOSED),
    ("reactive_rip", 0, (2, 5, 6, 2), "The rip is closed", BASELINE, CLOSED),
    ("reactive_rip", 1, BASELINE),
    ("falling_star", 1, BASELINE, "Its path is turned", CLOSED),
    ("mechs", 0, "They turn hostile", BASELINE, "The threat is ended", CLOSED),
    ("abhumans", 0, "Trading partners", BASELINE, CLOSED),
    ("intercommunity_conflict", 0, "Talks break down", BASELINE, "A compromise holds", CLOSED),
    ("iron_wind", 0, RANK_1, 185, RANK_1, 1, BASELINE, CLOSED),
    ("iron_wind", 0, "The fears are put to rest", BASELINE, CLOSED),
]


@pytest.mark.parametrize("story", SCENARIOS, ids=lambda story: story[0])
def test_an_events_story(downtime_driver, story):
    event = downtime_driver.open_event(*story[:2])
    for step in story[2:]:
        match step:
            case str():
                downtime_driver.resolve_event(event, step)
            case int():
                downtime_driver.advance_time(step, "day")
            case tuple():
                assert downtime_driver.get_stat_values() == step
            case None:
                assert downtime_driver.list_rows(Event) == []


@pytest.mark.parametrize(("kind", "steps"), [("amazing_weather", 1), ("horrible_weather", -1)])
def test_weather_sways_social_tasks_for_several_days(downtime_driver, kind, steps):
    downtime_driver.open_event(kind)
    downtime_driver.advance_time(4, "day")
    assert downtime_driver.get_stat_block().social == steps
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.get_stat_block().social == 0


def test_stores_put_a_shortage_off_day_for_day(downtime_driver, campaign_fixture, player):
    downtime_driver.update_row(downtime_driver.town, water_days=4, food_days=9)
    downtime_driver.open_event("water_depletion")
    assert "Rank falls in 22 days" in player.get(campaign_fixture.build_url("campaigns:table")).text
    downtime_driver.advance_time(21, "day")
    assert (
        downtime_driver.get_stat_values(),
        campaign_fixture.reload_row(downtime_driver.town).water_days,
        campaign_fixture.reload_row(downtime_driver.town).food_days,
    ) == (
        BASELINE,
        0,
        9,
    )
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.get_stat_values() == RANK_1


def test_an_advance_stops_the_day_before_a_community_withers(downtime_driver, campaign_fixture):
    downtime_driver.open_event("water_depletion")
    advance_result = downtime_driver.advance_time()
    assert (
        advance_result.until,
        downtime_driver.get_stat_values(),
        downtime_driver.list_rows(Halt)[0].target,
    ) == (23, RANK_1, 31)
    assert "Thawl withers" in advance_result.halt
    downtime_driver.advance_time(8, "day")
    assert (
        campaign_fixture.load_game().today,
        downtime_driver.get_stat_block().withered,
        downtime_driver.list_rows(Halt),
    ) == (31, True, [])


def test_other_losses_stop_at_rank_one_and_count_in_comparisons(downtime_driver):
    downtime_driver.open_event("banditry")
    downtime_driver.open_event("assassination")
    assert (
        downtime_driver.get_stat_values(),
        downtime_driver.get_stat_block().compute_scoped_rank(Scope.DEFENCE).value,
    ) == (RANK_1, 0)


def test_an_accident_kills_one_in_a_hundred_and_rebuilding_earns_four_xp(downtime_driver, campaign_fixture):
    worker, idler = downtime_driver.create_pc(), downtime_driver.create_pc("Brack")
    event = downtime_driver.open_event("lethal_accident")
    assert (
        campaign_fixture.reload_row(downtime_driver.town).population,
        downtime_driver.get_stat_values(),
    ) == (297, RANK_1)
    with expect_violation("selection_missing"):
        downtime_driver.enqueue_task(worker, "relief", event=event)
    downtime_driver.resolve_event(event, "The site is made safe")
    downtime_driver.enqueue_task(worker, "relief", event=event)
    downtime_driver.advance_time(2)
    assert (
        campaign_fixture.reload_row(downtime_driver.town).population,
        downtime_driver.get_stat_values(),
    ) == (297, RANK_1)
    downtime_driver.advance_time()
    assert (
        downtime_driver.get_stat_values(),
        campaign_fixture.reload_row(worker).xp,
        campaign_fixture.reload_row(idler).xp,
        downtime_driver.list_rows(Task),
    ) == (
        BASELINE,
        4,
        4,
        [],
    )


@pytest.mark.parametrize(("before", "after"), [(20, 19), (0, 0)])
def test_an_accident_in_a_hamlet_kills_someone(downtime_driver, campaign_fixture, before, after):
    downtime_driver.update_row(downtime_driver.town, population=before)
    downtime_driver.open_event("lethal_accident")
    assert campaign_fixture.reload_row(downtime_driver.town).population == after


def test_a_month_of_relief_mends_a_quake_for_two_xp(downtime_driver, campaign_fixture):
    pc, event = downtime_driver.create_pc(), downtime_driver.open_event("quake")
    downtime_driver.resolve_event(event, "The source is stopped")
    downtime_driver.enqueue_task(pc, "relief", event=event)
    downtime_driver.advance_time()
    assert (downtime_driver.get_stat_values(), campaign_fixture.reload_row(pc).xp) == (BASELINE, 2)


def test_halving_rounds_the_remainder_up(downtime_driver):
    downtime_driver.update_row(downtime_driver.town, base_rank=3)
    downtime_driver.open_event("quake")
    assert downtime_driver.get_stat_values()[2] == 5


def test_a_severe_shock_takes_two_ranks(downtime_driver):
    downtime_driver.update_row(downtime_driver.town, base_rank=4)
    downtime_driver.resolve_event(downtime_driver.open_event("quake"), "The shock is severe")
    downtime_driver.advance_time(6)
    assert downtime_driver.get_stat_values() == BASELINE


def test_resources_raise_rank_after_several_months_of_work(downtime_driver):
    downtime_driver.enqueue_task(
        downtime_driver.create_pc(), "relief", event=downtime_driver.open_event("resources")
    )
    downtime_driver.advance_time(5)
    assert downtime_driver.get_stat_values() == BASELINE
    downtime_driver.advance_time()
    assert downtime_driver.get_stat_values() == RANK_3


def test_trade_lifts_both_communities(downtime_driver, campaign_fixture):
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    downtime_driver.resolve_event(downtime_driver.open_event("trade", neighbour_id=ford.pk), "Trade flows")
    assert (downtime_driver.get_stat_values(), downtime_driver.get_stat_values(ford)) == (
        (2, 8, 8, 2),
        (1, 5, 5, 1),
    )


@pytest.mark.parametrize(
    ("before", "cause"),
    [("", "first contact"), ("pact", "first contact"), ("food", "Grievances"), ("event", "Grievances")],
)
def test_trade_is_a_first_contact_until_there_is_trade_to_disrupt(
    downtime_driver, campaign_fixture, gm, before, cause
):
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    if before == "event":
        downtime_driver.resolve_event(downtime_driver.open_event("trade"), "Trade flows")
    elif before:
        campaign_fixture.add(Treaty(community_id=downtime_driver.town.pk, neighbour_id=ford.pk, terms=before))
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="trade")
    assert cause in gm.get(campaign_fixture.build_url("downtime:events")).text


def test_only_two_festivals_a_year_add_health(downtime_driver):
    for _ in range(3):
        downtime_driver.resolve_event(downtime_driver.open_event("festival"), "It is a success")
    assert downtime_driver.get_stat_values()[1] == 12


def test_a_festivals_bonus_follows_its_name_and_secrecy(downtime_driver, campaign_fixture, gm, player):
    downtime_driver.resolve_event(downtime_driver.open_event("festival"), "It is a success")
    url = campaign_fixture.build_url("downtime:festival", downtime_driver.list_rows(Festival)[0])
    submit_form(gm, url, name="Lantern Night")
    assert "<dt>Lantern Night</dt>" in player.get(campaign_fixture.build_url("campaigns:table")).text
    submit_form(gm, url, secret="on")
    assert "Lantern Night" not in player.get(campaign_fixture.build_url("campaigns:table")).text


def test_a_fallen_community_holds_no_festival(downtime_driver):
    downtime_driver.resolve_event(downtime_driver.open_event("festival"), "It is a success")
    downtime_driver.resolve_event(downtime_driver.open_event("great_fire"), "Nothing is left")
    downtime_driver.advance_time(1, "year")
    assert downtime_driver.get_chronicle_text().count("celebrates") == 1


def test_wealth_hires_a_wright_for_the_pc_who_leads(downtime_driver):
    _, lead = downtime_driver.create_pc(), downtime_driver.create_pc("Brack")
    downtime_driver.resolve_event(
        downtime_driver.open_event("enriched", champion_id=lead.pk), "Hire a wright"
    )
    [wright] = downtime_driver.list_rows(Follower, character=lead)
    assert "Crafting numenera" in wright.modifications


def test_a_troupe_stays_ten_nights_and_knows_of_salvage(downtime_driver):
    downtime_driver.resolve_event(downtime_driver.open_event("entertainment"), "They tell of salvage")
    downtime_driver.open_event("entertainment")
    downtime_driver.advance_time(9, "day")
    assert (len(downtime_driver.list_rows(Event)), len(downtime_driver.list_rows(Area))) == (1, 1)
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.list_rows(Event) == []


def test_energy_has_an_optional_modifier(downtime_driver):
    downtime_driver.resolve_event(downtime_driver.open_event("energy"), "It is harnessed")
    assert downtime_driver.get_stat_block().compute_scoped_rank(Scope.NUMENERA).value == 3


def test_a_rip_rolls_a_d10_and_a_three_disables_an_installation(downtime_driver, campaign_fixture, gm):
    campaign_fixture.add(
        Structure(community=downtime_driver.town, name="Screen", kind="installation", armor=1)
    )
    downtime_driver.faces = [3]
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="reactive_rip")
    gm.post(campaign_fixture.build_url("downtime:accept", downtime_driver.list_rows(Event)[0]))
    assert (
        downtime_driver.list_rows(Structure)[0].condition,
        downtime_driver.get_stat_block().armor.value,
    ) == ("disabled", 0)


def test_a_falling_star_brings_a_quake_and_a_fire(downtime_driver):
    downtime_driver.open_event("falling_star")
    assert [event.kind for event in downtime_driver.list_rows(Event)] == [
        "falling_star",
        "quake",
        "great_fire",
    ]
    assert downtime_driver.get_stat_values() == (2, 6, 3, 2)


def test_a_rolled_event_is_a_draft_that_does_nothing(downtime_driver, campaign_fixture, player):
    downtime_driver.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.MONTHLY))
    downtime_driver.faces = [17]
    downtime_driver.advance_time()
    [draft] = downtime_driver.list_rows(Event, draft=True)
    assert (draft.kind, downtime_driver.get_stat_values()) == ("vermin", BASELINE)
    for name in (
        "campaigns:home",
        "campaigns:table",
        "downtime:events",
        "downtime:chronicle",
        "downtime:outlook",
    ):
        assert "Vermin" not in player.get(campaign_fixture.build_url(name)).text


@pytest.mark.parametrize(("face", "drafts"), [(17, ["vermin"]), (20, [])])
def test_the_gm_can_roll_on_the_table_at_any_time(downtime_driver, campaign_fixture, gm, face, drafts):
    submit_form(gm, campaign_fixture.build_url("downtime:event_table"), vermin="17")
    downtime_driver.faces = [face]
    assert submit_form(gm, campaign_fixture.build_url("downtime:new_event")).status_code == 302
    assert [event.kind for event in downtime_driver.list_rows(Event, draft=True)] == drafts


@pytest.mark.parametrize(
    ("cadence", "faces", "drafts"),
    [
        (house_rules.Cadence.MONTHLY, [], 6),
        (house_rules.Cadence.EVERY_N_MONTHS, [], 2),
        (house_rules.Cadence.ONE_IN_N, [2, 1], 1),
    ],
)
def test_the_cadence_is_a_setting(downtime_driver, cadence, faces, drafts):
    downtime_driver.set_house_rule(house_rules.CADENCE, int(cadence))
    downtime_driver.faces = faces
    downtime_driver.advance_time(6)
    assert len(downtime_driver.list_rows(Event)) == drafts


def test_a_secret_event_moves_the_numbers_and_is_never_named(downtime_driver, campaign_fixture, gm, player):
    event = downtime_driver.open_event("vermin", secret=True)
    text = player.get(campaign_fixture.build_url("campaigns:table")).text
    assert ("Vermin" in text, "<dt>Other</dt><dd>−2</dd>" in "".join(text.split())) == (False, True)
    submit_form(gm, campaign_fixture.build_url("downtime:event", event), secret="")
    assert "<dt>Vermin Infestation</dt>" in player.get(campaign_fixture.build_url("campaigns:table")).text


def test_the_gms_own_event_escalates_and_takes_its_place_on_the_table(downtime_driver, campaign_fixture, gm):
    effects = {"effects_0": "health", "effects_1": -1, "escalation_0": "health", "escalation_1": -2}
    reward = {"reward_0": "armor", "reward_1": 1}
    submit_form(
        gm,
        campaign_fixture.build_url("downtime:new_custom_event"),
        name="Blight",
        text="Grey",
        every=1,
        **effects,
        **reward,
    )
    [custom_kind] = downtime_driver.list_rows(CustomEvent)
    submit_form(
        gm, campaign_fixture.build_url("downtime:event_table"), **{custom_kind.key: "00", "vermin": "17 - 18"}
    )
    text = gm.get(campaign_fixture.build_url("downtime:event_table")).text
    assert "Gap: 19–20" in text
    assert "Overlap: 00 names Blight and Iron Wind Threat" in text
    downtime_driver.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.MONTHLY))
    downtime_driver.set_house_rule(house_rules.AUTO_ACCEPT, 1)
    downtime_driver.advance_time(37, "day")
    assert downtime_driver.get_stat_values() == (2, 3, 6, 2)
    downtime_driver.resolve_event(downtime_driver.list_rows(Event)[0], "Resolved")
    assert (downtime_driver.get_stat_values(), downtime_driver.get_stat_block().armor.value) == (BASELINE, 1)


@pytest.mark.parametrize(
    ("text", "faces"),
    [("01–03", (1, 3)), (" 4 - 6 ", (4, 6)), ("00", (100, 100)), ("91-00", (91, 100)), ("", None)],
)
def test_ranges_are_read_as_people_write_them(text, faces):
    assert d100.parse_range(text) == faces


@pytest.mark.parametrize("text", ["6-4", "0", "101", "a few"])
def test_a_bad_range_is_refused(text):
    with expect_violation("invalid_range"):
        d100.parse_range(text)
