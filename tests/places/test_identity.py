"""One name, population and secrecy in all three rule sets."""

import pytest

from communities.services.places import change_population
from morale.models import Group, Person
from tests.fixtures import parse_form_data, submit_form
from tests.morale.helpers import (
    get_chronicle_text,
    get_group_size,
    list_departures,
    roll_morale_check,
    update_row,
)
from tests.places.conftest import ALL_RULE_SETS, get_edit_url, get_pages, set_rule_sets


@pytest.mark.parametrize("page_index", range(3))
def test_renaming_from_any_page_renames_it_everywhere(campaign_fixture, gm, place, page_index):
    submit_form(gm, get_edit_url(campaign_fixture, place, page_index), name="Šárka's Rest")
    assert [str(campaign_fixture.reload_row(row)) for row in place] == ["Šárka's Rest"] * 3
    for index in range(3):
        url = get_edit_url(campaign_fixture, place, index)
        assert parse_form_data(gm.get(url))["name"] == ["Šárka's Rest"]
        submit_form(gm, url, gm_notes="Edited")
    assert campaign_fixture.reload_row(place.community).name == "Šárka's Rest"


def test_linking_a_group_gives_it_the_name_of_the_place(campaign_fixture, gm):
    community, group = campaign_fixture.create_community(), campaign_fixture.add(Group(name="Embers"))
    submit_form(gm, campaign_fixture.build_url("morale:edit_group", group), community=community.pk)
    assert (str(campaign_fixture.reload_row(group)), campaign_fixture.reload_row(community).name) == (
        "Thawl",
        "Thawl",
    )


def test_an_unlinked_group_needs_a_name(campaign_fixture, gm):
    response = submit_form(gm, campaign_fixture.build_url("morale:add_group"))
    assert response.context["form"].has_error("name", "required")


def test_a_departure_with_destiny_off_lowers_the_one_population(campaign_fixture, gm, place):
    set_rule_sets(campaign_fixture, "settlements", "morale")
    roll_morale_check(campaign_fixture, gm, place.group, "3 3")
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    assert "Hamlet of 75" in gm.get(campaign_fixture.build_url("settlements:detail", place.settlement)).text
    set_rule_sets(campaign_fixture, *ALL_RULE_SETS)
    assert (
        campaign_fixture.reload_row(place.community).population,
        get_group_size(campaign_fixture, place.group),
    ) == (75, 75)


@pytest.fixture
def named_npcs(campaign_fixture, place):
    return [campaign_fixture.add(Person(name=name, group_id=place.group.pk)) for name in ("Ana", "Bo", "Cy")]


@pytest.mark.parametrize("page_index", range(2))
def test_a_population_below_the_named_npcs_is_refused(campaign_fixture, gm, place, named_npcs, page_index):
    url, before = get_edit_url(campaign_fixture, place, page_index), campaign_fixture.read_rows()
    assert "has 3 named NPCs, so its population cannot be 2" in submit_form(gm, url, population=2).text
    assert campaign_fixture.read_rows() == before
    submit_form(gm, url, population=3)
    assert (
        campaign_fixture.reload_row(place.community).population,
        get_group_size(campaign_fixture, place.group),
    ) == (3, 3)


def test_no_other_write_takes_the_population_below_the_named_npcs(campaign_fixture, place, named_npcs):
    with campaign_fixture.edit_and_commit() as game:
        assert (
            change_population(game, game.get_visible_or_404(type(place.community), place.community.pk), -500)
            == -100
        )
    update_row(campaign_fixture, place.community, population=0)
    assert (
        campaign_fixture.reload_row(place.community).population,
        get_group_size(campaign_fixture, place.group),
    ) == (3, 3)


def test_a_departure_counts_only_those_who_are_still_there(campaign_fixture, gm, place):
    roll_morale_check(campaign_fixture, gm, place.group, "1 1")
    update_row(campaign_fixture, place.community, population=40)
    assert "40 from Thawl" in gm.get(campaign_fixture.build_url("morale:group", place.group)).text
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    assert "40 people left Thawl" in get_chronicle_text(campaign_fixture)


def test_one_person_is_singular(campaign_fixture, gm, place):
    update_row(campaign_fixture, place.community, population=1)
    assert not any("1 people" in page for page in get_pages(campaign_fixture, gm, place))
    assert "1 person" in get_pages(campaign_fixture, gm, place)[0]


@pytest.mark.parametrize("page_index", range(3))
def test_no_page_makes_a_group_with_a_pc_secret(campaign_fixture, gm, player, place, page_index):
    campaign_fixture.create_character()
    before = campaign_fixture.read_rows()
    assert (
        "cannot be a secret"
        in submit_form(gm, get_edit_url(campaign_fixture, place, page_index), secret="on").text
    )
    assert campaign_fixture.read_rows() == before
    assert player.get(campaign_fixture.build_url("morale:group", place.group)).status_code == 200


def test_the_gm_is_told_when_switching_morale_on_finds_a_pc_in_a_secret_group(campaign_fixture, gm, place):
    campaign_fixture.create_character()
    set_rule_sets(campaign_fixture, "destiny")
    submit_form(gm, get_edit_url(campaign_fixture, place, 0), secret="on")
    set_rule_sets(campaign_fixture, *ALL_RULE_SETS)
    assert campaign_fixture.load_game().first(Person).group is None
    assert "no longer includes Ketta" in get_chronicle_text(campaign_fixture)
    assert "Thawl" not in get_chronicle_text(campaign_fixture, campaign_fixture.player)


def test_making_a_place_secret_hides_the_lines_of_every_rule_set(campaign_fixture, gm, place):
    roll_morale_check(campaign_fixture, gm, place.group, "5 6")
    gm.post(campaign_fixture.build_url("settlements:roll_trouble", place.settlement))
    assert "Thawl" in get_chronicle_text(campaign_fixture, campaign_fixture.player)
    submit_form(gm, get_edit_url(campaign_fixture, place, 1), name="Deep", secret="on")
    assert get_chronicle_text(campaign_fixture, campaign_fixture.player) == ""


def test_unlinking_a_group_does_not_reveal_a_secret_place(campaign_fixture, gm, place):
    submit_form(gm, get_edit_url(campaign_fixture, place, 0), secret="on")
    submit_form(gm, get_edit_url(campaign_fixture, place, 2), community="")
    assert (
        campaign_fixture.reload_row(place.group).community,
        campaign_fixture.reload_row(place.group).is_secret,
    ) == (None, True)
