"""Actions that a character is refused, and the log entries of those that are allowed."""

import pytest

from campaigns.models import ChronicleEntry
from campaigns.persistence.removal import remove_row
from characters.models import Character, CheckRoll, Item, PoolModifier
from characters.services import pools
from crafting.models import DamagedItem
from minimal_d6.models import Enemy, FightLogEntry
from minimal_d6.presenters import fight_tracker
from minimal_d6.services import fights
from tests.fixtures import parse_form_data, submit_form


@pytest.fixture
def enemy(campaign_fixture, gm, wren):
    """An enemy in a fight in which Wren, who has 3 damage, acts first."""
    gm.post(campaign_fixture.build_url("minimal_d6:start"))
    submit_form(gm, campaign_fixture.build_url("minimal_d6:add_enemy"), name="Laak", level=5, armor="heavy")
    gm.post(campaign_fixture.build_url("minimal_d6:harm", wren), {"amount": 3})
    return campaign_fixture.load_game().first(Enemy)


@pytest.fixture
def rod(campaign_fixture, wren):
    return campaign_fixture.add(Item(character_id=wren.character_id, kind="artifact", name="Rod"))


@pytest.mark.parametrize("route", ["rest", "heal"])
def test_a_character_who_is_taken_out_cannot_recover_alone(campaign_fixture, player, create_sheet, route):
    sheet = create_sheet(damage=7)
    assert (
        "is taken out"
        in player.post(campaign_fixture.build_url(f"minimal_d6:{route}", sheet), follow=True).text
    )
    assert campaign_fixture.reload_row(sheet).damage == 7


def test_a_gm_restores_a_character_who_is_taken_out(campaign_fixture, gm, create_sheet):
    sheet = create_sheet(damage=7)
    gm.post(campaign_fixture.build_url("minimal_d6:heal", sheet), {"amount": 2})
    assert campaign_fixture.reload_row(sheet).damage == 5


def test_nobody_recovers_out_of_turn(campaign_fixture, gm, player, wren, enemy, rod):
    player.post(campaign_fixture.build_url("minimal_d6:end_turn", wren))
    before = campaign_fixture.read_rows()
    responses = [player.post(campaign_fixture.build_url("minimal_d6:heal", wren), follow=True)]
    for client in (player, gm):
        responses.append(client.post(campaign_fixture.build_url("minimal_d6:rest", wren), follow=True))
        responses.append(
            submit_form(client, campaign_fixture.build_url("minimal_d6:use_item", wren, rod), healing=2)
        )
    assert ["It is Laak&#x27;s turn" in response.text for response in responses] == [True] * 5
    assert campaign_fixture.read_rows() == before


def test_a_rest_in_a_fight_takes_the_turn(campaign_fixture, player, wren, enemy):
    player.post(campaign_fixture.build_url("minimal_d6:rest", wren))
    assert (
        campaign_fixture.reload_row(wren).damage,
        fights.find_active_fighter(campaign_fixture.load_game()),
    ) == (2, enemy)


def test_a_bystander_cannot_use_a_device_on_a_fighter(campaign_fixture, gm, player, wren, enemy, rod):
    gm.post(campaign_fixture.build_url("minimal_d6:withdraw", wren))
    response = submit_form(
        player, campaign_fixture.build_url("minimal_d6:use_item", wren, rod), damage=9, target=enemy.pk
    )
    assert (
        "Laak is in the fight, and Wren is not" in response.text,
        campaign_fixture.reload_row(enemy).damage,
    ) == (True, 0)


@pytest.mark.parametrize(
    ("condition", "expected_damage"), [("minor", 1), ("disabled", 3), ("major", 3), ("destroyed", 3)]
)
def test_only_a_working_artifact_can_be_used(
    campaign_fixture, player, wren, enemy, rod, condition, expected_damage
):
    campaign_fixture.add(DamagedItem(item_id=rod.pk, condition=condition))
    submit_form(player, campaign_fixture.build_url("minimal_d6:use_item", wren, rod), healing=2)
    assert campaign_fixture.reload_row(wren).damage == expected_damage


def test_the_log_says_what_healing_restored(campaign_fixture, player, wren, enemy, rod):
    submit_form(player, campaign_fixture.build_url("minimal_d6:use_item", wren, rod), healing=10)
    assert FightLogEntry.objects.get().text == "Wren uses Rod. It restores 3: Wren has 7 health."
    assert set(CheckRoll.objects.get().subjects) == {str(wren.character_id), str(rod.pk)}


def test_a_hit_that_defence_stops_says_so(campaign_fixture, player, wren, enemy):
    player.post(
        campaign_fixture.build_url("minimal_d6:attack", wren),
        {"target": enemy.pk, "attribute": "might", "faces": "5 1"},
    )
    log_entry = FightLogEntry.objects.get()
    assert log_entry.text.endswith("less 2 defence: Laak takes none, and still has 5 health.")
    assert log_entry.subjects == [str(wren.character_id), str(enemy.pk)]


def test_every_line_stays_readable_and_searchable_after_the_fight(campaign_fixture, gm, player, wren, enemy):
    with campaign_fixture.edit_and_commit() as game:
        for index in range(fight_tracker.MAX_LOG_LINES + 3):
            fights.add_log_entry(game, f"Parry number {index}.")
    gm.post(campaign_fixture.build_url("minimal_d6:end"))
    log_url = campaign_fixture.build_url("minimal_d6:log", 1)
    assert log_url in player.get(campaign_fixture.build_url("minimal_d6:fight")).text
    assert player.get(log_url).text.count("Parry number") == fight_tracker.MAX_LOG_LINES + 3
    assert "number 0" in player.get(campaign_fixture.build_url("search:search"), {"q": "number 0."}).text
    assert player.get(campaign_fixture.build_url("minimal_d6:log", 2)).status_code == 404


def test_removing_a_fighter_is_listed_first_and_passes_the_turn(campaign_fixture, gm, wren, enemy):
    url = campaign_fixture.build_url("characters:edit", wren.character_id)
    confirmation = gm.post(url, {"remove": ""})
    assert "Wren leaves the fight." in confirmation.text
    gm.post(url, parse_form_data(confirmation) | {"remove": ""})
    assert (
        campaign_fixture.load_game().all(Character),
        fights.find_active_fighter(campaign_fixture.load_game()),
    ) == ([], enemy)


def test_a_character_never_outlives_its_sheet(campaign_fixture, wren):
    with campaign_fixture.edit_and_commit() as game:
        remove_row(game, game.get(type(wren), wren.pk))
    assert campaign_fixture.load_game().all(Character) == []


def test_pool_points_are_worded_as_health(campaign_fixture, wren):
    campaign_fixture.add(
        PoolModifier(character_id=wren.character_id, name="Grief", pool="might", amount=-1, expires=0)
    )
    cypher_pc = campaign_fixture.create_character()
    with campaign_fixture.edit_and_commit() as game:
        game.world.house_rules = {"d6_point_health": 2}
        assert pools.format_pool_change(game, wren.character, "might", 1) == "+2 health"
        assert pools.format_pool_change(game, cypher_pc, "speed", -1) == "−1 Speed"
        pools.expire_pool_modifiers(game)
    assert (
        campaign_fixture.load_game().query_history(ChronicleEntry).first().text
        == "Wren regains 2 health (Grief)."
    )


def test_making_a_character_can_be_undone_and_redone(campaign_fixture, gm, wren):
    number = campaign_fixture.campaign.revision
    gm.post(campaign_fixture.build_url("campaigns:undo", number))
    assert campaign_fixture.load_game().all(Character) == []
    gm.post(campaign_fixture.build_url("campaigns:redo", number))
    assert campaign_fixture.reload_row(wren).name == "Wren"
