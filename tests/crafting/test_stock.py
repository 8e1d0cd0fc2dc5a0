import pytest

from campaigns.models import RollOverride
from campaigns.rules.house_rules import get_default_rule_value
from characters.models import Character, KnownPlan
from characters.services import stock
from communities.models import Standing
from crafting.models import Project
from crafting.rules.salvage import SalvageResult, roll_salvage
from tests.crafting.driver import TURRET_COST
from tests.fixtures import CampaignFixture, ScriptedDice, submit_form


def get_stock_history(campaign_fixture, client):
    movements = client.get(campaign_fixture.build_url("crafting:stock")).context["movements"]
    return [(entry.holder_name, entry.reason, amounts) for entry, amounts in movements]


def test_one_form_gives_several_things_and_lists_only_what_is_held(crafting_driver, campaign_fixture, player):
    url = campaign_fixture.build_url("crafting:transfer", crafting_driver.ketta)
    assert player.get(url).context["form"].fields.keys() == {"receiver", *TURRET_COST}
    submit_form(player, url, io=3, parts=30, receiver=crafting_driver.thawl.pk)
    assert crafting_driver.get_stock(crafting_driver.ketta) == {
        "io": 1,
        "responsive_synth": 3,
        "pliable_metal": 2,
    }
    assert crafting_driver.get_stock(crafting_driver.thawl) == {"io": 3, "parts": 30}
    assert get_stock_history(campaign_fixture, player)[:2] == [
        ("Thawl", "From Ketta", "3 io and 30 parts"),
        ("Ketta", "To Thawl", "3 io and 30 parts"),
    ]


@pytest.mark.parametrize(
    ("form_values", "field", "message"),
    [
        ({"io": 1, "parts": 31}, "parts", "That takes 31 parts, and Ketta has 30"),
        ({"io": 1, "quantium": 1}, "quantium", "Ketta has 0"),
        ({"io": -1}, "io", "greater than or equal to 0"),
        ({"io": 0}, "__all__", "at least one thing"),
        ({"io": 1, "receiver": ""}, "receiver", "required"),
    ],
)
def test_a_bad_gift_moves_nothing(crafting_driver, campaign_fixture, player, form_values, field, message):
    rows, form_data = campaign_fixture.read_rows(), {"receiver": crafting_driver.thawl.pk, **form_values}
    response = submit_form(
        player, campaign_fixture.build_url("crafting:transfer", crafting_driver.ketta), **form_data
    )
    assert message in response.context["form"].errors[field][0]
    assert campaign_fixture.read_rows() == rows


@pytest.mark.parametrize(("units", "message"), [(-5, "Ketta has 4"), (10**6, "can hold")])
def test_stock_stays_within_bounds(crafting_driver, campaign_fixture, player, units, message):
    response = submit_form(
        player,
        campaign_fixture.build_url("crafting:adjust", crafting_driver.ketta),
        material="io",
        units=units,
    )
    assert message in response.context["form"].errors["units"][0]
    assert crafting_driver.get_stock(crafting_driver.ketta) == TURRET_COST


def test_a_giver_sees_what_others_lack_and_fills_the_form_from_it(crafting_driver, campaign_fixture, player):
    brack = campaign_fixture.create_character("Brack", player_id=None)
    for name in ("Dart turret", "Rain caller"):
        campaign_fixture.add(KnownPlan(character_id=brack.pk, name=name))
    crafting_driver.give_stock(
        crafting_driver.thawl, apt_clay=2, parts=10
    )  # A dart turret takes 4 io, 2 synth, 2 clay and 18 parts.
    url = campaign_fixture.build_url("crafting:transfer", crafting_driver.ketta)
    (turret, purpose), (caller, _) = player.get(url).context["suggested_transfers"]
    assert (purpose, turret.is_enough, caller.is_enough) == ("for Dart turret", True, False)
    submit_form(player, f"{url}?{turret.query}")
    assert crafting_driver.get_stock(brack) == {"io": 4, "responsive_synth": 2, "parts": 8}


def test_a_giver_sees_that_work_waits_for_their_iotum(crafting_driver, campaign_fixture, gm):
    project, brack = (
        crafting_driver.start_project(),
        campaign_fixture.create_character("Brack", player_id=None),
    )
    crafting_driver.give_stock(brack, pliable_metal=3)
    with campaign_fixture.edit_and_commit() as game:
        game.get(Project, project.pk).lost_iotum = "pliable_metal"
    transfer, purpose = gm.get(campaign_fixture.build_url("crafting:transfer", brack)).context[
        "suggested_transfers"
    ][0]
    assert (str(transfer), purpose) == ("1 pliable metal", "to go on with Lightning turret")


def test_the_viewers_own_stock_stays_first_whoever_holds_what(crafting_driver, campaign_fixture, player):
    campaign_fixture.create_character("Brack", player_id=None)
    for _ in range(2):
        inventories = player.get(campaign_fixture.build_url("crafting:stock")).context["inventories"]
        assert [str(inventory.holder) for inventory in inventories] == ["Ketta", "Thawl", "Brack"]
        submit_form(
            player,
            campaign_fixture.build_url("crafting:transfer", crafting_driver.ketta),
            receiver=crafting_driver.thawl.pk,
            **TURRET_COST,
        )
    assert crafting_driver.get_stock(crafting_driver.thawl) == TURRET_COST


def test_units_found_together_are_one_row_of_the_history(crafting_driver, campaign_fixture, player):
    with campaign_fixture.edit_and_commit() as game:
        for key in ("io", "apt_clay", "io"):
            stock.add_salvage(game, game.get(Character, crafting_driver.ketta.pk), key, 1, "Prospecting")
    result, _earlier = get_stock_history(campaign_fixture, player)
    assert result == ("Ketta", "Prospecting", "2 io, 1 apt clay and 5 parts")


def test_whose_stock_a_player_may_touch(crafting_driver, campaign_fixture, player):
    dorrun = campaign_fixture.create_character("Dorrun", player_id=None)
    ford = campaign_fixture.create_community("Ford", standing=Standing.NEIGHBOUR)
    pages = [
        ("transfer", crafting_driver.thawl),
        ("adjust", crafting_driver.thawl),
        ("transfer", dorrun),
        ("transfer", ford),
    ]
    statuses = [
        player.get(campaign_fixture.build_url(f"crafting:{page}", holder)).status_code
        for page, holder in pages
    ]
    assert statuses == [200, 403, 403, 404]
    elsewhere = CampaignFixture("Other").create_community()
    assert (
        submit_form(
            player,
            campaign_fixture.build_url("crafting:transfer", crafting_driver.ketta),
            receiver=elsewhere.pk,
        ).status_code
        == 404
    )


def test_a_gift_from_a_secret_community_does_not_name_it(crafting_driver, campaign_fixture, gm, player):
    deep = campaign_fixture.create_community("Vexmarrow Deep", secret=True)
    crafting_driver.give_stock(deep, io=2)
    submit_form(
        gm, campaign_fixture.build_url("crafting:transfer", deep), io=1, receiver=crafting_driver.ketta.pk
    )
    assert crafting_driver.get_stock(crafting_driver.ketta)["io"] == 5
    assert "Vexmarrow" not in player.get(campaign_fixture.build_url("crafting:stock")).text


@pytest.mark.parametrize(
    ("faces", "devices", "expected"),
    [
        ((7, 2), False, SalvageResult(2, 7, parts=8)),
        ((7, 3), False, SalvageResult(3, 7, oddities=1)),
        ((7, 4, 5), True, SalvageResult(4, 7, cyphers=5)),
        ((7, 5), True, SalvageResult(5, 7, artifacts=1)),
        ((7, 4, 50, 2), False, SalvageResult(4, 7, iotum=(("pliable_metal", 2),))),
        (
            (7, 6, 1, 6, 13, 1, 25, 3),
            True,
            SalvageResult(6, 7, iotum=(("io", 6), ("responsive_synth", 1), ("apt_clay", 3))),
        ),
    ],
)
def test_salvage_from_a_level_four_source(faces, devices, expected):
    assert roll_salvage(4, ScriptedDice(*faces), get_default_rule_value, devices=devices) == expected


def test_salvaged_iotum_comes_with_parts(crafting_driver, campaign_fixture, player):
    for roll, face in (("1d10", 7), ("2d6", 4), ("3d100", 50), ("4d6", 2)):
        campaign_fixture.add(RollOverride(key=f"salvage/{crafting_driver.ketta.serial}/1#{roll}", face=face))
    submit_form(
        player, campaign_fixture.build_url("crafting:salvage"), level=4, keeper=crafting_driver.thawl.pk
    )
    assert crafting_driver.get_stock(crafting_driver.thawl) == {"pliable_metal": 2, "parts": 8}
    assert campaign_fixture.reload_row(crafting_driver.ketta).shins == 7
