import pytest

from communities.models import Community
from morale.models import Check, Circumstance, Group, Person
from tests.fixtures import CampaignFixture, count_uncached_queries, parse_form_data, submit_form
from tests.morale.helpers import (
    advance_days,
    get_chronicle_text,
    get_group_size,
    list_departures,
    roll_morale_check,
    submit_offer,
    update_row,
)


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=["destiny", "morale"])


@pytest.fixture
def town(campaign_fixture):
    return campaign_fixture.create_community(population=5_000, base_rank=4)


@pytest.fixture
def group(campaign_fixture, gm, town):
    submit_form(gm, campaign_fixture.build_url("morale:add_group"), name="Embers", community=town.pk)
    return campaign_fixture.load_game().first(Group)


def test_a_population_is_numbers_and_not_rows(campaign_fixture, group):
    assert (group.founder, campaign_fixture.load_game().all(Person)) == (5_000, [])
    assert group.crowd_roles == {"gatherers": 1_650, "maintainers": 1_000, "safety": 500}


def test_only_accepted_departures_lower_the_population(campaign_fixture, gm, town, group):
    roll_morale_check(campaign_fixture, gm, group, "3 3")
    assert campaign_fixture.reload_row(town).population == 5_000
    submit_form(
        gm,
        campaign_fixture.build_url("morale:departure", *list_departures(campaign_fixture)),
        stopped_unnamed=250,
    )
    assert (campaign_fixture.reload_row(town).population, get_group_size(campaign_fixture, group)) == (
        4_000,
        4_000,
    )


def test_recruits_raise_it_and_naming_someone_does_not(campaign_fixture, gm, town, group, pc, npc):
    submit_offer(campaign_fixture, gm, npc, faces="6 6")
    submit_form(gm, campaign_fixture.build_url("morale:add_member", group), name="Ana", from_crowd="on")
    assert (campaign_fixture.reload_row(town).population, campaign_fixture.reload_row(group).founder) == (
        5_001,
        4_999,
    )


@pytest.mark.parametrize("population", [0, 40, 9_000])
def test_the_group_follows_the_population(campaign_fixture, town, group, population):
    update_row(campaign_fixture, town, population=population)
    assert (get_group_size(campaign_fixture, group), campaign_fixture.reload_row(town).population) == (
        population,
        population,
    )


def test_checks_come_monthly(campaign_fixture, group):
    advance_days(campaign_fixture, 62)
    assert [one.day for one in campaign_fixture.load_game().all(Check)] == [31, 62]


def test_a_fallen_community_is_not_checked(campaign_fixture, town, group):
    update_row(campaign_fixture, town, fate="razed")
    advance_days(campaign_fixture, 31)
    assert campaign_fixture.reload_row(group).checks_made == 0


def test_switching_it_off_hides_it_and_keeps_it(campaign_fixture, gm, town, group, pc):
    pages = [
        campaign_fixture.build_url("campaigns:home"),
        town_page := campaign_fixture.build_url("communities:detail", town),
    ]
    submit_form(gm, campaign_fixture.build_url("campaigns:settings"), rule_sets=["destiny"])
    advance_days(campaign_fixture, 62)
    assert gm.get(campaign_fixture.build_url("morale:group", group)).status_code == 404
    assert not any("/morale/" in gm.get(page).text for page in pages)
    submit_form(gm, campaign_fixture.build_url("campaigns:settings"), rule_sets=["destiny", "morale"])
    assert campaign_fixture.build_url("morale:group", group) in gm.get(town_page).text
    # Two months of growth at 1%, and the PC.
    assert (get_group_size(campaign_fixture, group), campaign_fixture.reload_row(group).checks_made) == (
        5_101,
        0,
    )


def test_secrets_reach_no_player(campaign_fixture, gm, player, client, group, pc):
    update_row(campaign_fixture, group, gm_notes="Vexmarrow")
    campaign_fixture.add(
        Circumstance(group_id=group.pk, label="Vexmarrow", amount=-2, lasting=True, secret=True)
    )
    spy = campaign_fixture.add(Person(name="Vexmarrow's spy", secret=True))
    deep = campaign_fixture.create_community(
        "Vexmarrow Deep", population=50, secret=True, standing="neighbour"
    )
    submit_form(gm, campaign_fixture.build_url("morale:add_group"), name="Vexmarrow's own", community=deep.pk)
    cell = campaign_fixture.load_game().all(Group)[-1]
    voice = campaign_fixture.add(Person(name="Vexmarrow's voice", group_id=cell.pk, bond="cohort"))
    known = campaign_fixture.add(Person(name="Oss", gm_notes="Vexmarrow"))
    submit_offer(campaign_fixture, gm, spy, faces="1 2")
    roll_morale_check(campaign_fixture, gm, cell, "1 1")
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    roll_morale_check(campaign_fixture, gm, group, "2 3")
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.get(Community, deep.pk))

    worksheet = player.get(campaign_fixture.build_url("morale:group", group)).text
    pages = [("morale:index",), ("campaigns:home",), ("morale:person", known), ("morale:recruit", known)]
    seen = [
        worksheet,
        client.get(campaign_fixture.campaign.shared_path).text,
        get_chronicle_text(campaign_fixture, campaign_fixture.player),
    ]
    seen += [player.get(campaign_fixture.build_url(*page)).text for page in pages]
    assert not any("Vexmarrow" in text or "About to leave" in text for text in seen)
    assert "<dt>Other</dt>" in worksheet
    for page in (("morale:group", cell), ("morale:person", spy), ("morale:person", voice)):
        assert player.get(campaign_fixture.build_url(*page)).status_code == 404


def test_a_secret_cannot_be_one_of_a_known_group(campaign_fixture, gm, group, pc):
    response = submit_form(
        gm, campaign_fixture.build_url("morale:add_member", group), name="Spy", secret="on"
    )
    assert response.context["form"].has_error("secret", "secret_member")
    response = submit_form(gm, campaign_fixture.build_url("morale:edit_group", group), secret="on")
    assert response.context["form"].has_error("secret", "has_player_members")


def test_the_worksheet_costs_the_same_queries_however_many_are_named(campaign_fixture, gm, group, pc):
    def count_queries():
        return count_uncached_queries(gm, campaign_fixture.build_url("morale:group", group))

    few = count_queries()
    with campaign_fixture.edit_and_commit() as game:
        for number in range(30):
            game.add(Person(name=f"Founder {number}", group_id=group.pk))
    assert count_queries() == few


@pytest.mark.parametrize("invalid_value", ["", "-1", "9" * 30, "\0", "<b>🔥", "x" * 300])
def test_no_odd_value_breaks_a_form(campaign_fixture, gm, group, pc, npc, invalid_value):
    pages = [(name, group) for name in ("edit_group", "numbers", "methods", "add_circumstance", "rally")]
    pages += [(name, npc) for name in ("edit_person", "talents", "meet", "recruit", "award", "raise_skill")]
    for name, row in pages:
        url = campaign_fixture.build_url(f"morale:{name}", row)
        form = parse_form_data(gm.get(url))
        assert gm.post(url, dict.fromkeys(form, invalid_value)).status_code in {200, 302}
    assert gm.get(campaign_fixture.build_url("morale:group", group)).status_code == 200


@pytest.mark.parametrize("first", [Community, Group, Person, Check])
def test_a_players_look_ahead_holds_nothing_of_a_secret_group(campaign_fixture, gm, town, group, first):
    campaign_fixture.add(Person(name="Vexmarrow", group_id=group.pk))
    roll_morale_check(campaign_fixture, gm, group, "1 1")
    update_row(campaign_fixture, town, secret=True)
    ahead = campaign_fixture.load_game(campaign_fixture.player).create_forecast_copy()
    ahead.all(first)
    assert ahead.all(Group) + ahead.all(Person) + ahead.all(Check) == []
