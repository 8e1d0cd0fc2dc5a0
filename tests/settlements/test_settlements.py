import pytest

from communities.models import Community
from settlements.models import District, Location, Settlement, TableEntry, Trouble
from settlements.rules.roll_tables import RollTable
from settlements.rules.starter import STARTER_ENTRIES
from settlements.services import roll_tables, troubles, visits
from tests.fixtures import count_uncached_queries, parse_form_data, submit_form

GENERATED_FIELDS = ("name", "size", "population", "wealth", "leadership", "look")


def get_generated_values(campaign_fixture):
    game = campaign_fixture.load_game()
    settlement = game.first(Settlement)
    return {part: getattr(settlement, part) for part in GENERATED_FIELDS} | {
        "districts": [d.text for d in game.all(District)]
    }


@pytest.fixture
def draft(campaign_fixture, gm):
    gm.post(campaign_fixture.build_url("settlements:generate"))
    return campaign_fixture.load_game().first(Settlement)


def test_one_click_rolls_a_whole_settlement_that_fits_the_tables(campaign_fixture, gm):
    tiers = {"outpost": 0, "thorp": 1, "hamlet": 1, "village": 2, "townlet": 2, "town": 3}
    for _ in range(12):
        gm.post(campaign_fixture.build_url("settlements:generate"))
    game = campaign_fixture.load_game()
    assert len(game.all(Settlement)) == 12
    for settlement in game.all(Settlement):
        settlement.clean_fields(exclude=["campaign"])
        districts = game.where(District, settlement=settlement)
        assert len(districts) == tiers[settlement.size]
        assert all(3 <= district.capacity <= 6 for district in districts)
        assert settlement.tier == max(tiers[settlement.size] + settlement.wealth, -1)
        assert (settlement.status, settlement.unstable) == (0, False)


def test_undoing_and_rolling_again_gives_the_same_settlement(campaign_fixture, gm, draft):
    first = get_generated_values(campaign_fixture)
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert not campaign_fixture.load_game().all(Settlement)
    gm.post(campaign_fixture.build_url("settlements:generate"))
    assert get_generated_values(campaign_fixture) == first


def test_locked_parts_survive_rerolls_and_the_others_change(campaign_fixture, gm, draft):
    before, looks = get_generated_values(campaign_fixture), set()
    for _ in range(5):
        gm.post(
            campaign_fixture.build_url("settlements:reroll", draft),
            {"locked": ["name", "population", "districts"]},
        )
        after = get_generated_values(campaign_fixture)
        assert all(after[part] == before[part] for part in ("name", "size", "population", "districts"))
        looks.add(after["look"])
    assert len(looks) > 1
    assert parse_form_data(gm.get(campaign_fixture.build_url("settlements:detail", draft)))["locked"] == [
        "name",
        "population",
        "districts",
    ]


def test_one_part_can_be_rerolled_alone(campaign_fixture, gm, draft):
    before = get_generated_values(campaign_fixture)
    gm.post(campaign_fixture.build_url("settlements:reroll", draft), {"part": "name"})
    assert [
        part for part, value in get_generated_values(campaign_fixture).items() if value != before[part]
    ] == ["name"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"part": "size", "locked": "population"}, "since the population or the districts are"),
        ({"locked": [*GENERATED_FIELDS, "districts"]}, "Every part is locked"),
    ],
)
def test_a_reroll_of_what_is_locked_is_refused(campaign_fixture, gm, draft, data, reason):
    before = campaign_fixture.read_rows()
    assert reason in gm.post(campaign_fixture.build_url("settlements:reroll", draft), data, follow=True).text
    assert campaign_fixture.read_rows() == before


def test_players_see_a_settlement_once_it_is_kept_and_it_cannot_then_be_rerolled(
    campaign_fixture, gm, player, draft
):
    url = campaign_fixture.build_url("settlements:detail", draft)
    assert player.get(url).status_code == 404
    gm.post(campaign_fixture.build_url("settlements:keep", draft))
    assert draft.name in player.get(url).text
    assert (
        "has been kept already"
        in gm.post(campaign_fixture.build_url("settlements:reroll", draft), follow=True).text
    )


def test_status_decides_the_haven_and_stops_at_three(campaign_fixture, gm, village):
    gm.post(campaign_fixture.build_url("settlements:lower_status", village))
    assert not campaign_fixture.reload_row(village).is_haven
    for _ in range(5):
        response = gm.post(campaign_fixture.build_url("settlements:raise_status", village), follow=True)
    assert campaign_fixture.reload_row(village).status == 3
    assert "Status runs from −3 to +3, so it cannot be +4" in response.text
    assert (
        "cannot be −4"
        in submit_form(gm, campaign_fixture.build_url("settlements:edit", village), status=-4).text
    )


def test_the_gm_writes_a_settlement_with_a_district_and_a_location(campaign_fixture, gm, player):
    submit_form(gm, campaign_fixture.build_url("settlements:add"), name='K\'thal & "Sons" <3', tier=1)
    place = campaign_fixture.load_game().first(Settlement)
    submit_form(gm, campaign_fixture.build_url("settlements:add_district", place), text="<b>Docks</b>: Wet.")
    district = campaign_fixture.load_game().first(District)
    submit_form(
        gm,
        campaign_fixture.build_url("settlements:add_location", place),
        text="A crane",
        district=district.pk,
    )
    page = player.get(campaign_fixture.build_url("settlements:detail", place)).text
    assert "K&#x27;thal &amp; &quot;Sons&quot; &lt;3" in page
    assert "&lt;b&gt;Docks" in page
    assert "A crane" in page
    assert "2 of 39" in page


def test_no_secret_reaches_a_player_or_the_shared_page(campaign_fixture, gm, player, village, district):
    with campaign_fixture.edit_and_commit() as game:
        place = game.get(Settlement, village.pk)
        place.gm_notes = "Vexmarrow"
        game.add(Location(settlement=place, district_id=district.pk, text="Vexmarrow cellar", secret=True))
        plot = troubles.start_trouble(game, place, "Vexmarrow plot", secret=True)
        plot.marks = 4
        visits.trigger_complication(
            visits.start_visit(game, place), "Waited", visits.SubmittedFaces(complication=(4,))
        )
        hidden = game.add(Settlement(name="Vexmarrow", secret=True))
        troubles.start_trouble(game, hidden)
    assert campaign_fixture.reload_row(village).unstable
    urls = [
        campaign_fixture.build_url("settlements:list"),
        campaign_fixture.build_url("settlements:detail", village),
        campaign_fixture.build_url("settlements:visit"),
        campaign_fixture.build_url("campaigns:home"),
    ]
    assert all("Vexmarrow" in gm.get(url).text for url in urls if "visit" not in url)
    assert "0 of 3 locations" in player.get(urls[1]).text
    for _ in ("in a known place", "in a secret one"):
        assert not any(
            "Vexmarrow" in player.get(a).text for a in [*urls, campaign_fixture.build_url("campaigns:table")]
        )
        gm.post(campaign_fixture.build_url("settlements:arrive", hidden))
    assert player.get(campaign_fixture.build_url("settlements:detail", hidden)).status_code == 404


def test_switching_the_rule_set_off_hides_its_data_and_keeps_it(campaign_fixture, gm, village):
    with campaign_fixture.edit_and_commit() as game:
        game.world.rule_sets = ["destiny"]
    assert gm.get(campaign_fixture.build_url("settlements:detail", village)).status_code == 404
    assert "Quillford" not in gm.get(campaign_fixture.campaign.shared_path).text
    assert campaign_fixture.reload_row(village).name == "Quillford"


def test_queries_do_not_grow_with_the_settlements(campaign_fixture, gm, village, trouble):
    def count_queries():
        return count_uncached_queries(
            gm,
            campaign_fixture.build_url("settlements:list"),
            campaign_fixture.build_url("settlements:detail", village),
        )

    campaign_fixture.add(District(settlement_id=village.pk, text="Docks"))
    few = count_queries()
    with campaign_fixture.edit_and_commit() as game:
        for number in range(10):
            troubles.start_trouble(game, game.add(Settlement(name=f"Place {number}")))
            game.add(District(settlement_id=village.pk, text="Docks"))
    assert count_queries() == few


class TestTables:
    def test_an_edited_table_is_what_gets_rolled(self, campaign_fixture, gm, village):
        submit_form(
            gm,
            campaign_fixture.build_url("settlements:edit_table", "trouble"),
            entries="\r\n  Moths: They eat maps. \r\n",
        )
        gm.post(campaign_fixture.build_url("settlements:roll_trouble", village))
        assert campaign_fixture.load_game().first(Trouble).text == "Moths: They eat maps."
        assert (
            "They eat maps"
            in gm.post(campaign_fixture.build_url("settlements:roll_table", "trouble"), follow=True).text
        )

    def test_saving_the_starter_entries_or_none_stores_nothing(self, campaign_fixture, gm):
        url = campaign_fixture.build_url("settlements:edit_table", "npc")
        submit_form(gm, url)
        assert not campaign_fixture.load_game().all(TableEntry)
        submit_form(gm, url, entries="Bo")
        submit_form(gm, url, entries="")
        assert (
            roll_tables.get_table_entries(campaign_fixture.load_game(), RollTable.NPC)
            == STARTER_ENTRIES[RollTable.NPC]
        )

    @pytest.mark.parametrize(
        ("entries", "reason"),
        [
            ("a\n" * 201, "up to 200 entries, and this has 201"),
            ("a\n" + "b" * 501, "Entry 2 has 501 characters"),
        ],
    )
    def test_a_table_past_its_limits_is_refused(self, campaign_fixture, gm, entries, reason):
        assert (
            reason
            in submit_form(
                gm, campaign_fixture.build_url("settlements:edit_table", "npc"), entries=entries
            ).text
        )
        assert not campaign_fixture.load_game().all(TableEntry)


@pytest.mark.usefixtures("with_destiny")
class TestNeighbours:
    @pytest.fixture
    def neighbour(self, campaign_fixture, gm, village):
        gm.post(campaign_fixture.build_url("settlements:make_neighbour", village))
        return campaign_fixture.load_game().first(Community)

    def test_its_rank_comes_from_its_population(self, campaign_fixture, gm, village, neighbour):
        assert (neighbour.name, neighbour.standing, neighbour.base_rank) == ("Quillford", "neighbour", 2)
        again = gm.post(campaign_fixture.build_url("settlements:make_neighbour", village), follow=True)
        assert "is a community already" in again.text

    def test_it_has_one_name_and_one_population_whichever_page_edits_them(
        self, campaign_fixture, gm, village, neighbour
    ):
        submit_form(
            gm, campaign_fixture.build_url("communities:edit", neighbour), name="Quill", population=1234
        )
        assert "Village of 1,234" in gm.get(campaign_fixture.build_url("settlements:detail", village)).text
        submit_form(gm, campaign_fixture.build_url("settlements:edit", village), notes="Muddy")
        assert (
            str(campaign_fixture.reload_row(village)),
            campaign_fixture.reload_row(neighbour).population,
        ) == ("Quill", 1234)
        submit_form(gm, campaign_fixture.build_url("settlements:edit", village), name="Ford", population=99)
        assert (
            campaign_fixture.reload_row(neighbour).name,
            campaign_fixture.reload_row(neighbour).population,
        ) == ("Ford", 99)

    def test_it_is_one_secret(self, campaign_fixture, gm, player, village, neighbour):
        submit_form(gm, campaign_fixture.build_url("communities:edit", neighbour), secret="on")
        assert player.get(campaign_fixture.build_url("settlements:detail", village)).status_code == 404

    def test_abandoned_it_is_a_ghost_town_until_resettled(
        self, campaign_fixture, gm, village, neighbour, trouble
    ):
        submit_form(gm, campaign_fixture.build_url("settlements:edit", village), tier=0, unstable="on")
        for _ in range(4):
            gm.post(campaign_fixture.build_url("settlements:impede", trouble))
        assert campaign_fixture.reload_row(neighbour).fate == "ghost_town"
        submit_form(gm, campaign_fixture.build_url("settlements:edit", village), tier=1)
        assert (
            campaign_fixture.reload_row(neighbour).fate,
            campaign_fixture.reload_row(village).is_haven,
        ) == ("", True)

    def test_razed_it_is_abandoned(self, campaign_fixture, gm, village, neighbour):
        with campaign_fixture.edit_and_commit() as game:
            game.first(Community).fate = "razed"
        page = gm.get(campaign_fixture.build_url("settlements:detail", village)).text
        assert "Abandoned" in page
        assert "0 of 39" in page

    def test_a_community_gains_streets_to_fit_its_population(self, campaign_fixture, gm):
        town = campaign_fixture.create_community("Thawl", population=2500)
        page = gm.post(campaign_fixture.build_url("settlements:describe", town), follow=True).text
        assert "Town of 2,500" in page
        assert (
            campaign_fixture.load_game().first(Settlement).tier,
            len(campaign_fixture.load_game().all(District)),
        ) == (3, 3)
        assert "Districts and troubles" in gm.get(campaign_fixture.build_url("communities:detail", town)).text


def test_a_search_finds_what_its_viewer_knows(campaign_fixture, gm, player, village, district):
    campaign_fixture.add(
        Location(settlement_id=village.pk, text="Vexmarrow: Carvers hide here.", secret=True)
    )
    url = campaign_fixture.build_url("search:search")
    found = player.get(url, {"q": "carvers"}).text
    assert ("The Ribs" in found, "Vexmarrow" in found) == (True, False)
    assert "Vexmarrow" in gm.get(url, {"q": "carvers"}).text


def test_a_draft_waits_on_the_desk_and_nowhere_else(campaign_fixture, gm, player):
    campaign_fixture.add(Settlement(name="Vexmarrow", draft=True))
    assert "Vexmarrow</a>" in gm.get(campaign_fixture.build_url("campaigns:home")).text
    for name in ("campaigns:home", "campaigns:table"):
        assert "Vexmarrow" not in player.get(campaign_fixture.build_url(name)).text
    assert "Vexmarrow" not in gm.get(campaign_fixture.build_url("campaigns:table")).text


def test_a_district_added_with_no_venture_rolls_one_that_the_place_lacks(campaign_fixture, gm, village):
    submit_form(gm, campaign_fixture.build_url("settlements:edit_table", "venture"), entries="Docks\nKilns")
    for _ in range(2):
        submit_form(gm, campaign_fixture.build_url("settlements:add_district", village))
    assert sorted(district.text for district in campaign_fixture.load_game().all(District)) == [
        "Docks",
        "Kilns",
    ]


def test_a_track_that_a_lost_tier_has_shortened_is_one_mark_from_full(campaign_fixture, gm):
    town = campaign_fixture.add(Settlement(name="Quillford", tier=3, unstable=True))
    first, second = (
        campaign_fixture.add(Trouble(settlement_id=town.pk, text=text, marks=9)) for text in ("Rot", "Feud")
    )
    gm.post(campaign_fixture.build_url("settlements:impede", first))
    assert "4 of 5 marks" in gm.get(campaign_fixture.build_url("settlements:detail", town)).text
    gm.post(campaign_fixture.build_url("settlements:impede", second))
    assert campaign_fixture.reload_row(town).tier == 1
