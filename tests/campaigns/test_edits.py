"""Concurrent edits of one form are merged."""

import pytest

from communities.models import Resident, Structure
from tests.fixtures import CampaignFixture, parse_form_data, submit_form


@pytest.fixture
def thawl(campaign_fixture):
    return campaign_fixture.create_community(government="Elders", overview="Two\nlines", population=40)


@pytest.fixture
def edit_url(campaign_fixture, thawl):
    return campaign_fixture.build_url("communities:edit", thawl)


def test_edits_to_different_fields_both_survive(campaign_fixture, gm, thawl, edit_url):
    stale_data = parse_form_data(gm.get(edit_url))
    submit_form(gm, edit_url, government="A queen", overview="Changed")
    assert gm.post(edit_url, stale_data | {"population": 41, "overview": "Two\r\nlines"}).status_code == 302
    stored = campaign_fixture.reload_row(thawl)
    assert (stored.government, stored.overview, stored.population) == ("A queen", "Changed", 41)


def test_a_clash_is_reported_once_and_keeps_what_was_typed(campaign_fixture, gm, thawl, edit_url):
    stale_data = parse_form_data(gm.get(edit_url))
    submit_form(gm, edit_url, government="A queen")
    response = gm.post(edit_url, stale_data | {"government": "A council"})
    assert response.context["form"].has_error("government", "edit_conflict")
    assert "“A queen”" in response.text
    assert campaign_fixture.reload_row(thawl).government == "A queen"
    assert gm.post(edit_url, parse_form_data(response)).status_code == 302
    assert campaign_fixture.reload_row(thawl).government == "A council"


def test_the_same_edit_twice_is_no_clash(gm, edit_url):
    form_data = parse_form_data(gm.get(edit_url)) | {"government": "A queen"}
    assert [gm.post(edit_url, form_data).status_code for _ in range(2)] == [302, 302]


def test_a_stale_form_does_not_reveal_what_was_made_secret_meanwhile(campaign_fixture, gm, thawl, edit_url):
    stale_data = parse_form_data(gm.get(edit_url))
    submit_form(gm, edit_url, secret="on")
    gm.post(edit_url, stale_data | {"population": 41})
    assert campaign_fixture.reload_row(thawl).secret


def test_taps_never_clash_with_an_edit(campaign_fixture, gm, thawl, edit_url):
    stale_data = parse_form_data(gm.get(edit_url))
    for _ in range(2):
        gm.post(campaign_fixture.build_url("communities:harm", thawl, "health"))
    gm.post(edit_url, stale_data | {"population": 41})
    assert (
        campaign_fixture.reload_row(thawl).health_lost,
        campaign_fixture.reload_row(thawl).population,
    ) == (2, 41)


def test_a_stale_form_keeps_a_newer_choice_of_row(campaign_fixture, gm, thawl):
    hall = campaign_fixture.add(Structure(community_id=thawl.pk, name="Hall"))
    keeper = campaign_fixture.add(Resident(community_id=thawl.pk, name="Keeper"))
    url = campaign_fixture.build_url("communities:change", thawl, "residents", keeper)
    stale_data = parse_form_data(gm.get(url))
    submit_form(gm, url, structure=hall.pk)
    gm.post(url, stale_data | {"name": "Warden"})
    assert (campaign_fixture.reload_row(keeper).name, campaign_fixture.reload_row(keeper).structure_id) == (
        "Warden",
        hall.pk,
    )


def test_bad_input_keeps_what_was_typed_and_changes_nothing(campaign_fixture, gm, edit_url):
    before = campaign_fixture.read_rows()
    response = submit_form(gm, edit_url, population=-1, government="A queen")
    assert list(response.context["form"].errors) == ["population"]
    assert parse_form_data(response)["government"] == ["A queen"]
    assert campaign_fixture.read_rows() == before


def test_another_campaigns_id_in_a_form_is_not_found(gm, edit_url):
    assert submit_form(gm, edit_url, parent=CampaignFixture("Other").create_community().pk).status_code == 404


def test_a_player_cannot_post_a_gms_field(campaign_fixture, player):
    pc = campaign_fixture.create_character(gm_notes="Kept")
    assert (
        submit_form(player, campaign_fixture.build_url("characters:edit", pc), gm_notes="Forged").status_code
        == 302
    )
    assert campaign_fixture.reload_row(pc).gm_notes == "Kept"
