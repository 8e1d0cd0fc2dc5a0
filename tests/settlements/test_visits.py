import pytest
from selectolax.lexbor import LexborHTMLParser

from settlements.models import Location, Party, Settlement, Trouble, VisitLogEntry
from settlements.presenters.visits import build_visit_view_model
from settlements.rules.starter import STARTER_ENTRIES
from tests.fixtures import submit_form


@pytest.fixture
def post_action(campaign_fixture, gm, village):
    gm.post(campaign_fixture.build_url("settlements:arrive", village))
    return lambda action_key, **data: gm.post(
        campaign_fixture.build_url("settlements:act"), {"deed": action_key, **data}, follow=True
    )


@pytest.fixture
def hostile_status(campaign_fixture, gm, village):
    gm.post(campaign_fixture.build_url("settlements:lower_status", village))


def select_texts(html, selector):
    return [node.text(strip=True) for node in LexborHTMLParser(html).css(selector)]


def get_party(campaign_fixture):
    return campaign_fixture.load_game().first(Party)


def get_latest_log_entry(campaign_fixture):
    return campaign_fixture.load_game().query_history(VisitLogEntry).first()


def test_a_haven_ignores_time_but_not_recklessness(campaign_fixture, post_action):
    for _ in range(7):
        post_action("slow")
    assert (get_party(campaign_fixture).tension, get_latest_log_entry(campaign_fixture).faces) == (0, "")
    post_action("reckless")
    assert len(get_latest_log_entry(campaign_fixture).faces) == 1


def test_elsewhere_the_sixth_die_rolls_the_pool_and_empties_it(campaign_fixture, post_action, hostile_status):
    for _ in range(5):
        post_action("slow")
    post_action("reckless", tension="2 3 4 5 6")
    assert (get_party(campaign_fixture).tension, get_latest_log_entry(campaign_fixture).complication) == (
        5,
        "",
    )
    post_action("slow", tension="1 1 1 2 3 4", complication="1")
    assert (get_party(campaign_fixture).tension, get_party(campaign_fixture).fatigue) == (0, 1)


def test_each_action_takes_a_watch_and_the_calendar_can_catch_up(campaign_fixture, gm, post_action):
    for _ in range(5):
        post_action("slow")
    assert (get_party(campaign_fixture).day, get_party(campaign_fixture).watch) == (1, 1)
    assert (
        "spent 1 day that the calendar has not"
        in gm.get(campaign_fixture.build_url("settlements:visit")).text
    )
    with campaign_fixture.edit_and_commit() as game:
        game.world.today = 9
    post_action("slow")
    assert (get_party(campaign_fixture).day, get_party(campaign_fixture).watch) == (9, 1)


def test_exhaustion_brings_fatigue_and_rest_clears_it(campaign_fixture, post_action):
    post_action("complication", complication="1")
    post_action("complication", complication="1")
    post_action("rest")
    assert (get_party(campaign_fixture).fatigue, get_party(campaign_fixture).watch) == (1, 1)


def test_environment_shifts_the_settlement_until_it_passes(campaign_fixture, gm, post_action, village):
    post_action("complication", complication="2")
    assert campaign_fixture.reload_row(village).shift in STARTER_ENTRIES["shift"]
    gm.post(campaign_fixture.build_url("settlements:end_shift", village))
    assert campaign_fixture.reload_row(village).shift == ""


def test_expiration_brings_a_trouble_and_then_moves_it(campaign_fixture, post_action):
    post_action("complication", complication="4")
    post_action("complication", complication="6")
    [trouble] = campaign_fixture.load_game().all(Trouble)
    assert trouble.text in STARTER_ENTRIES["trouble"]
    assert trouble.marks == 1


def test_expiration_in_a_ruin_brings_no_trouble(campaign_fixture, gm, post_action, village):
    submit_form(gm, campaign_fixture.build_url("settlements:edit", village), tier=-1)
    post_action("complication", complication="4")
    assert (
        get_latest_log_entry(campaign_fixture).complication,
        campaign_fixture.load_game().all(Trouble),
    ) == ("expiration", [])


@pytest.mark.parametrize(("face", "source"), [(7, "encounter"), (10, "sight")])
def test_setbacks_and_signs_come_from_their_tables(campaign_fixture, post_action, face, source):
    post_action("complication", complication=face)
    assert get_latest_log_entry(campaign_fixture).effect in STARTER_ENTRIES[source]


def test_advantage_changes_nothing(campaign_fixture, post_action):
    before = campaign_fixture.read_rows()
    post_action("complication", complication="12")
    assert [label for label, rows in campaign_fixture.read_rows().items() if rows != before[label]] == [
        "settlements.VisitLogEntry"
    ]


def test_a_district_gives_up_different_locations_until_none_is_left(campaign_fixture, post_action, district):
    for _ in range(4):
        response = post_action("explore", district=district.pk, location="5 6")
    found = campaign_fixture.load_game().all(Location)
    assert {(location.kind, location.table) for location in found} == {("opportunity", "treasure")}
    assert len({location.text for location in found} & set(STARTER_ENTRIES["treasure"])) == 3
    assert "The Ribs holds 3 locations, and none is left to find" in response.text


@pytest.mark.parametrize(
    ("action_key", "data", "reason"),
    [
        ("reckless", {"tension": "7"}, "A d6 cannot show 7"),
        ("reckless", {"tension": "2 2"}, "This rolls 1 die, not 2"),
        ("complication", {"complication": "13"}, "A d12 cannot show 13"),
        ("explore", {"location": "3"}, "This rolls 2 dice, not 1"),
        ("dance", {}, "Select a valid choice"),
    ],
)
def test_an_impossible_action_is_refused_and_changes_nothing(
    campaign_fixture, post_action, action_key, data, reason
):
    before = campaign_fixture.read_rows()
    page = post_action(action_key, action="Climbed the mast", **data).text
    assert reason in page
    assert 'value="Climbed the mast"' in page
    assert campaign_fixture.read_rows() == before


def test_undo_does_not_fish_for_better_dice(campaign_fixture, gm, post_action):
    post_action("explore")
    found = get_latest_log_entry(campaign_fixture).found
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert not campaign_fixture.load_game().all(Location)
    post_action("explore")
    assert get_latest_log_entry(campaign_fixture).found == found


def test_the_pool_follows_the_party_and_the_log_does_not(campaign_fixture, gm, post_action, hostile_status):
    post_action("slow")
    gm.post(campaign_fixture.build_url("settlements:leave"))
    assert "not in a settlement" in post_action("slow").text
    gm.post(campaign_fixture.build_url("settlements:arrive", campaign_fixture.add(Settlement(name="Noth"))))
    visit = build_visit_view_model(campaign_fixture.load_game())
    assert (visit.party.tension, list(visit.log)) == (1, [])


def test_players_follow_the_visit_and_cannot_run_it(campaign_fixture, player, post_action):
    post_action("reckless", action="Rang the bell", tension="4")
    assert "Rang the bell" in player.get(campaign_fixture.build_url("settlements:visit")).text
    assert player.post(campaign_fixture.build_url("settlements:act"), {"deed": "slow"}).status_code == 403


def test_the_gm_sets_the_pool_within_its_size(campaign_fixture, gm, post_action):
    url = campaign_fixture.build_url("settlements:edit_party")
    assert "holds up to 5" in submit_form(gm, url, tension=6).text
    submit_form(gm, url, tension=5)
    assert get_party(campaign_fixture).tension == 5


def test_the_visit_shows_what_kind_of_place_was_found_and_the_troubles_to_help_with(
    campaign_fixture, gm, player, post_action, trouble
):
    post_action("explore", location="3 1")
    page = gm.get(campaign_fixture.build_url("settlements:visit")).text
    assert "Danger" in select_texts(page, ".badge")
    assert campaign_fixture.build_url("settlements:help", trouble) in page
    assert "Glass lung" in player.get(campaign_fixture.build_url("settlements:visit")).text


def test_spent_days_can_be_advanced_from_the_visit(campaign_fixture, gm, post_action):
    for _ in range(8):
        post_action("slow")
    link = f"{campaign_fixture.build_url('downtime:advance')}?amount=2&amp;unit=day"
    assert link in gm.get(campaign_fixture.build_url("settlements:visit")).text


def test_every_action_stays_readable_and_searchable_after_the_visit(
    campaign_fixture, gm, player, village, post_action
):
    post_action("reckless", action="Kicked the brazier", tension="5")
    for _ in range(12):
        post_action("slow")
    log_url = campaign_fixture.build_url("settlements:visit_log", 1)
    assert log_url in player.get(campaign_fixture.build_url("settlements:visit")).text
    gm.post(campaign_fixture.build_url("settlements:leave"))
    assert log_url in player.get(campaign_fixture.build_url("settlements:detail", village)).text
    log = player.get(log_url).text
    assert "Kicked the brazier" in log
    assert "5" in select_texts(log, ".face")
    assert log.count("Took their time") == 12
    assert log_url in player.get(campaign_fixture.build_url("search:search"), {"q": "brazier"}).text


def test_a_past_visit_is_hidden_with_its_settlement(campaign_fixture, gm, player, village, post_action):
    post_action("slow", action="Kicked the brazier")
    gm.post(campaign_fixture.build_url("settlements:leave"))
    submit_form(gm, campaign_fixture.build_url("settlements:edit", village), secret="on")
    assert player.get(campaign_fixture.build_url("settlements:visit_log", 1)).status_code == 404
    assert "Quillford" not in player.get(campaign_fixture.build_url("settlements:list")).text
    assert "Kicked" not in player.get(campaign_fixture.build_url("search:search"), {"q": "brazier"}).text


def test_a_location_made_secret_leaves_the_log(campaign_fixture, gm, player, post_action):
    post_action("slow")
    post_action("explore")
    location = campaign_fixture.load_game().first(Location)
    submit_form(gm, campaign_fixture.build_url("settlements:edit_location", location), secret="on")
    log_url = campaign_fixture.build_url("settlements:visit_log", 1)
    assert ("1 action" in player.get(log_url).text, "2 actions" in gm.get(log_url).text) == (True, True)
