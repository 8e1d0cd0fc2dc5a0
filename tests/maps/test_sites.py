import pytest

from campaigns.rules.exceptions import RuleViolationError
from maps.models import Exemption, Layout, Placement
from maps.presenters.chart import MapChart
from maps.services import layouts, sites


@pytest.fixture
def get_interference_at(campaign_fixture, town):
    def compute_interference(x, y, height=0, member=None, **options):
        return sites.compute_interference(
            campaign_fixture.load_game(member), town, x, y, height, 5, 5, **options
        )

    return compute_interference


def test_the_rain_caller_needs_230_feet(campaign_fixture, town, fabricator, get_interference_at):
    assert [get_interference_at(x, 0).steps for x in (90, 91, 229, 230)] == [2, 1, 1, 0]
    assert (
        get_interference_at(200, 0).hindrances[0].text == "Fabricator is 200 ft away and needs 230 ft: 1 step"
    )
    assert sites.find_nearest_safe_site(campaign_fixture.load_game(), town, 0, 200, 0, 5, 5) == (0, 230, 0)


def test_hindrances_add_up(add_structure, fabricator, get_interference_at):
    add_structure("Pump", (210, 0))
    assert get_interference_at(200, 0).steps == 1 + 2


def test_commonplace_things_wrecks_and_other_towns_have_no_field(
    campaign_fixture, add_structure, get_interference_at
):
    add_structure("Hall", (0, 0), kind="civic", size=100)
    add_structure("Wreck", (0, 0), condition="destroyed")
    assert get_interference_at(0, 0).steps == 0
    add_structure("Pump", (0, 0))
    assert (
        sites.compute_interference(
            campaign_fixture.load_game(), campaign_fixture.create_community("Elsewhere"), 0, 0, 0, 5, 5
        ).steps
        == 0
    )


def test_rods_and_exemptions(add_structure, get_interference_at):
    fabricator = add_structure("Fabricator", (0, 0), level=6, size=30, rod=True)
    assert [get_interference_at(x, 0).steps for x in (94, 95)] == [1, 0]
    assert [get_interference_at(x, 0, rod=True).steps for x in (57, 58)] == [1, 0]
    assert get_interference_at(0, 0, exempt=[fabricator.pk]).steps == 0


def test_a_vehicle_counts_only_while_parked(campaign_fixture, add_structure, get_interference_at):
    add_structure("Skiff", (20, 0), kind="vehicle")
    assert [get_interference_at(x, 0).steps for x in (0, -10)] == [1, 0]
    with campaign_fixture.edit_and_commit() as game:
        game.first(Placement).parked = False
    assert get_interference_at(0, 0).steps == 0


def test_a_player_plans_without_secrets_and_builds_with_them(
    campaign_fixture, town, add_structure, get_interference_at
):
    add_structure("Listening post", (0, 0), secret=True)
    assert get_interference_at(0, 0, member=campaign_fixture.player).hindrances == ()
    assert sites.find_nearest_safe_site(
        campaign_fixture.load_game(campaign_fixture.player), town, 0, 0, 0, 5, 5
    ) == (0, 0, 0)
    assert get_interference_at(0, 0, member=campaign_fixture.player, secrets=True).steps == 2


def test_an_abstract_layout_has_room_for_everything(campaign_fixture, town, fabricator, get_interference_at):
    campaign_fixture.add(Layout(community_id=town.pk, style="abstract"))
    assert get_interference_at(0, 0).steps == 0


def test_the_newer_of_a_pair_is_the_one_hindered(campaign_fixture, town, fabricator, add_structure):
    rain_caller = add_structure("Rain caller", (80, 0))

    def get_marker_steps():
        game = campaign_fixture.load_game()
        return [marker.steps for marker in MapChart(game, layouts.get_layout(game, town)).markers]

    assert get_marker_steps() == [0, 2]
    campaign_fixture.add(Exemption(first_id=rain_caller.pk, second_id=fabricator.pk))
    assert get_marker_steps() == [0, 0]


def test_nothing_is_placed_off_the_map(campaign_fixture, fabricator):
    with pytest.raises(RuleViolationError, match="100,000 ft"):
        sites.place_structure(
            campaign_fixture.load_game(), campaign_fixture.reload_row(fabricator), 100_001, 0
        )
