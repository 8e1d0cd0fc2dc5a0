"""Residents who are a PC's follower."""

import pytest

from campaigns.presenters.removal_preview import preview_removal
from characters.models import Follower
from communities.models import Resident
from tests.fixtures import submit_form


@pytest.fixture
def follower(campaign_fixture):
    return campaign_fixture.add(Follower(character_id=campaign_fixture.create_character().pk, name="Tam"))


@pytest.fixture
def add_resident_url(campaign_fixture):
    return campaign_fixture.build_url("communities:add", campaign_fixture.create_community(), "residents")


def test_a_name_other_than_the_followers_is_a_field_error(campaign_fixture, gm, follower, add_resident_url):
    response = submit_form(gm, add_resident_url, name="Fenn", follower=follower.pk)

    assert response.context["form"].has_error("name", "deputy_name_mismatch")
    assert campaign_fixture.load_game().all(Resident) == []
    assert campaign_fixture.reload_row(follower).name == "Tam"


@pytest.mark.parametrize("name", ["", "Tam"])
def test_a_new_deputy_takes_the_followers_name(campaign_fixture, gm, follower, add_resident_url, name):
    submit_form(gm, add_resident_url, name=name, follower=follower.pk)

    [resident] = campaign_fixture.load_game().all(Resident)
    assert (resident.name, resident.follower, resident.follower.name) == ("Tam", follower, "Tam")


def test_a_resident_who_is_no_deputy_needs_a_name(gm, add_resident_url):
    assert submit_form(gm, add_resident_url, name="").context["form"].has_error("name", "required")


def test_followers_with_one_name_have_distinct_labels(campaign_fixture, gm, follower, add_resident_url):
    for character_id in (follower.character_id, campaign_fixture.create_character("Brack").pk):
        campaign_fixture.add(Follower(character_id=character_id, name="Tam"))

    choices = gm.get(add_resident_url).context["form"].fields["follower"].choices
    assert [label for _, label in choices] == [
        "None",
        "Tam (Ketta’s, level 1)",
        "Tam (Ketta’s, level 1) #2",
        "Tam (Brack’s, level 1)",
    ]


def test_removing_a_follower_previews_one_consequence_for_the_deputy(campaign_fixture, follower):
    campaign_fixture.add(
        Resident(community=campaign_fixture.create_community(), name="Tam", follower=follower)
    )

    preview = preview_removal(campaign_fixture.load_game(), follower)

    assert (preview.side_effects, preview.detached) == (["Tam stays on as an NPC, in Thawl."], [])
