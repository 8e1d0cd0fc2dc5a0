import pytest

from campaigns.models import DESTINY
from characters.models import Character, Item
from characters.services import stock
from communities.models import Structure
from crafting.models import Project
from minimal_d6.models import MINIMAL_D6, Sheet
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import ClassName
from minimal_d6.services import sheets
from tests.fixtures import CampaignFixture, parse_form_data, submit_form


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=[DESTINY, MINIMAL_D6])


@pytest.fixture
def wren(campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        wren, sheet = (
            Character(name="Wren", player_id=campaign_fixture.player.pk),
            Sheet(might=5, speed=3, intellect=1),
        )
        sheet.build, sheet.armor = Build.create_initial(ClassName("glaive")), "light"
        sheets.create_character(game, wren, sheet)
        stock.add_stock(game, wren, "materials", 1, "Test")
    return wren


def test_a_d20_is_refused_for_a_character_who_rolls_none(campaign_fixture, player, wren):
    campaign_fixture.create_character()
    pump = campaign_fixture.add(
        Structure(community_id=campaign_fixture.create_community().pk, name="Pump", condition="disabled")
    )
    response = submit_form(
        player, campaign_fixture.build_url("crafting:restart", pump), character=wren.pk, face=6
    )
    assert list(response.context["form"].errors) == ["face"]
    assert response.context["form"].has_error("face", "no_d20")


def test_a_minimal_d6_character_crafts_with_their_own_dice(campaign_fixture, player, wren, monkeypatch):
    planner = campaign_fixture.build_url("crafting:planner", "rope-ladder")
    # Two dice, and a 5 or a 6 on either.
    assert player.get(planner).context["forecast"].subtasks[0].chance == pytest.approx(5 / 9)
    submit_form(player, planner)
    [project] = campaign_fixture.load_game().all(Project)
    monkeypatch.setattr(
        "campaigns.persistence.recorded_dice.compute_keyed_roll", lambda secret, key, sides: sides
    )
    player.post(
        campaign_fixture.build_url("crafting:roll", project),
        parse_form_data(player.get(campaign_fixture.build_url("crafting:project", project))),
    )
    assert [item.name for item in campaign_fixture.load_game().all(Item)] == ["Rope ladder"]
