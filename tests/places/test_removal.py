"""Removals in the communities, settlements and morale apps."""

import pytest

from campaigns.persistence import removal, undo
from characters.models import Character, Follower
from characters.services import stock
from communities.models import Community, Resident
from morale.models import Person
from settlements.models import District, Location, Party, Trouble
from tests.crafting.driver import confirm_removal
from tests.fixtures import submit_form
from tests.morale.helpers import get_group_size, update_row
from tests.places.conftest import get_edit_url


def remove_row(campaign_fixture, row):
    with campaign_fixture.edit_and_commit() as game:
        return removal.remove_row(game, game.get(type(row), row.pk))


def test_removing_a_community_keeps_its_settlement_and_its_group(campaign_fixture, gm, place):
    trouble = campaign_fixture.add(Trouble(settlement_id=place.settlement.pk, text="Rot"))
    submit_form(gm, get_edit_url(campaign_fixture, place, 0), name="Ford", population=80, secret="on")
    before = campaign_fixture.read_rows()
    preview = confirm_removal(gm, get_edit_url(campaign_fixture, place, 0))
    assert "Ford stays as a settlement" in preview
    assert "Ford stays as a morale group of 80 people" in preview
    settlement, group = (
        campaign_fixture.reload_row(place.settlement),
        campaign_fixture.reload_row(place.group),
    )
    assert (str(settlement), settlement.population, settlement.is_secret) == ("Ford", 80, True)
    assert (str(group), get_group_size(campaign_fixture, group), group.is_secret) == ("Ford", 80, True)
    assert campaign_fixture.reload_row(trouble)
    with campaign_fixture.edit_and_commit() as game:
        undo.undo_entry(game, campaign_fixture.campaign.revision)
    assert campaign_fixture.read_rows() == before


def test_removing_an_abandoned_community_does_not_bring_its_people_back(campaign_fixture, gm, place):
    update_row(campaign_fixture, place.community, fate="razed")
    remove_row(campaign_fixture, place.community)
    assert (
        campaign_fixture.reload_row(place.settlement).standing.abandoned,
        get_group_size(campaign_fixture, place.group),
    ) == (True, 0)


def test_removing_a_settlement_ends_the_visit_and_keeps_the_log(campaign_fixture, gm, player, place):
    gm.post(campaign_fixture.build_url("settlements:arrive", place.settlement))
    gm.post(campaign_fixture.build_url("settlements:act"), {"deed": "slow", "action": "Haggled for rope"})
    assert "visit ends" in confirm_removal(gm, get_edit_url(campaign_fixture, place, 1))
    assert (
        campaign_fixture.load_game().first(Party).settlement,
        campaign_fixture.reload_row(place.community).population,
    ) == (None, 100)
    log = player.get(campaign_fixture.build_url("settlements:visit_log", 1)).text
    assert ("Visit to Thawl" in log, "Haggled for rope" in log) == (True, True)


def test_removing_a_district_moves_its_locations_to_the_outskirts(campaign_fixture, gm, place):
    district = campaign_fixture.load_game().first(District)
    location = campaign_fixture.add(
        Location(settlement_id=place.settlement.pk, district_id=district.pk, text="A crane")
    )
    preview = confirm_removal(gm, campaign_fixture.build_url("settlements:edit_district", district))
    assert "A crane loses its district" in preview
    assert campaign_fixture.reload_row(location).district is None


@pytest.fixture
def apprentice(campaign_fixture, place):
    campaign_fixture.create_character()
    master = campaign_fixture.load_game().first(Person)
    return campaign_fixture.add(
        Person(name="Oss", group_id=place.group.pk, master_id=master.pk, training="Barter", trained_on=9)
    )


def test_removing_a_group_keeps_apprenticeships_and_the_population(campaign_fixture, gm, place, apprentice):
    assert "Ketta and Oss will be in no group" in confirm_removal(
        gm, get_edit_url(campaign_fixture, place, 2)
    )
    stored = campaign_fixture.reload_row(apprentice)
    assert (stored.group, str(stored.master), stored.training) == (None, "Ketta", "Barter")
    assert campaign_fixture.reload_row(place.community).population == 101


def test_removing_a_master_ends_the_apprenticeship(campaign_fixture, apprentice):
    consequences = remove_row(campaign_fixture, campaign_fixture.load_game().first(Character))
    assert "Oss is no longer Ketta's apprentice, and stops learning Barter." in consequences
    assert (
        campaign_fixture.reload_row(apprentice).master,
        campaign_fixture.reload_row(apprentice).trained_on,
    ) == (None, None)


def test_removing_a_member_reports_the_population(campaign_fixture, gm, place, apprentice):
    preview = confirm_removal(gm, campaign_fixture.build_url("morale:edit_person", apprentice))
    assert ("Ketta loses an apprentice" in preview, "Thawl falls by 1" in preview) == (True, True)
    assert campaign_fixture.reload_row(place.community).population == 100


@pytest.fixture
def satellite(campaign_fixture, place):
    return campaign_fixture.create_community("Outpost", standing="satellite", parent_id=place.community.pk)


@pytest.fixture
def administrator(campaign_fixture, satellite):
    follower = campaign_fixture.add(
        Follower(character_id=campaign_fixture.create_character().pk, name="Tam", level=3)
    )
    return campaign_fixture.add(
        Resident(community_id=satellite.pk, name="Tam", follower=follower, is_administrator=True)
    )


def test_a_deputy_and_the_follower_have_one_name(campaign_fixture, gm, satellite, administrator):
    update_row(campaign_fixture, administrator.follower, name="Tamsin")
    assert str(campaign_fixture.reload_row(administrator)) == "Tamsin"
    submit_form(
        gm,
        campaign_fixture.build_url("communities:change", satellite, "residents", administrator),
        name="Tamara",
    )
    assert campaign_fixture.reload_row(administrator.follower).name == "Tamara"


def test_a_removed_follower_stays_on_as_administrator(campaign_fixture, satellite, administrator):
    update_row(campaign_fixture, administrator, role="Mayor")
    update_row(campaign_fixture, administrator.follower, name="Tamsin")
    consequences = remove_row(campaign_fixture, administrator.follower)
    assert "Tamsin stays on as an NPC, and still administers Outpost." in consequences
    assert (
        str(campaign_fixture.reload_row(administrator)),
        campaign_fixture.reload_row(satellite).standing,
    ) == ("Tamsin", "satellite")


@pytest.mark.parametrize("secret", [False, True])
def test_a_player_who_removes_a_deputy_ends_the_bonus_and_keeps_the_gms_notes(
    campaign_fixture, place, secret
):
    follower = campaign_fixture.add(Follower(character_id=campaign_fixture.create_character().pk, name="Tam"))
    deputy = Resident(community_id=place.community.pk, name="Tam", follower=follower, amount=2, secret=secret)
    update_row(campaign_fixture, campaign_fixture.add(deputy), gm_notes="A spy")
    with campaign_fixture.edit_and_commit(campaign_fixture.player) as game:
        consequences = removal.remove_row(game, game.get(Follower, follower.pk))
    expected = [] if secret else ["Tam stays on as an NPC, in Thawl. The deputy's +2 health ends."]
    assert consequences == expected
    assert (campaign_fixture.reload_row(deputy).amount, campaign_fixture.reload_row(deputy).gm_notes) == (
        0,
        "A spy",
    )


@pytest.mark.parametrize(("has_successor", "standing"), [(False, "neighbour"), (True, "satellite")])
def test_a_satellite_needs_an_administrator(
    campaign_fixture, gm, satellite, administrator, has_successor, standing
):
    fields = {"is_administrator": "on"} if has_successor else {}
    submit_form(
        gm, campaign_fixture.build_url("communities:add", satellite, "residents"), name="Bo", **fields
    )
    remove_row(campaign_fixture, administrator)
    assert campaign_fixture.reload_row(satellite).standing == standing


def test_removing_a_parent_makes_its_satellite_independent(campaign_fixture, gm, place, satellite):
    assert "Outpost becomes an independent" in confirm_removal(gm, get_edit_url(campaign_fixture, place, 0))
    assert (
        campaign_fixture.reload_row(satellite).standing,
        campaign_fixture.reload_row(satellite).parent,
    ) == ("neighbour", None)


def test_a_removed_satellites_stock_passes_to_its_parent(
    campaign_fixture, gm, place, satellite, administrator
):
    with campaign_fixture.edit_and_commit() as game:
        stock.add_stock(game, game.get(Community, satellite.pk), "io", 7, "Found")
    preview = confirm_removal(gm, campaign_fixture.build_url("communities:edit", satellite))
    assert "passes to Thawl: Io ×7" in preview
    assert "Thawl loses the +1 rank" in preview
    assert "independent" not in preview
    assert stock.get_stock(campaign_fixture.load_game(), place.community) == {"io": 7}
