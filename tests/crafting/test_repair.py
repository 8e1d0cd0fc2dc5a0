import pytest

from campaigns.models import RollOverride
from characters.models import Character, Item
from communities.models import Structure
from communities.services.stats import compute_stat_block
from crafting.models import Automaton, DamagedItem, Project
from tests.crafting.driver import TURRET_COST
from tests.fixtures import submit_form


def add_damaged_turret(crafting_driver, condition):
    fields = {
        "name": "Old Sparky",
        "design": "Lightning turret",
        "kind": "installation",
        "level": 4,
        "damage": 1,
    }
    return crafting_driver.campaign_fixture.add(
        Structure(community_id=crafting_driver.thawl.pk, condition=condition, **fields)
    )


def get_community_damage(crafting_driver):
    return compute_stat_block(
        crafting_driver.campaign_fixture.load_game(), crafting_driver.thawl
    ).damage.value


@pytest.mark.parametrize(
    ("condition", "subtasks", "held"),
    [
        ("minor", 3, {"io": 1, "responsive_synth": 1, "pliable_metal": 1}),
        ("major", 4, {"io": 2, "responsive_synth": 2, "pliable_metal": 1}),
    ],
)
def test_a_repair_is_an_easier_project_with_part_of_the_iotum(
    crafting_driver, campaign_fixture, player, condition, subtasks, held
):
    broken = add_damaged_turret(crafting_driver, condition)
    submit_form(player, campaign_fixture.build_url("crafting:repair", broken))
    assert [project.held for project in campaign_fixture.load_game().all(Project)] == [held]
    assert (
        "being repaired already"
        in submit_form(player, campaign_fixture.build_url("crafting:repair", broken)).text
    )
    crafting_driver.load_dice(*[20] * subtasks)
    crafting_driver.work_days(6)
    assert sum("passes" in line for line in crafting_driver.get_log_lines()) == subtasks
    assert (campaign_fixture.reload_row(broken).condition, get_community_damage(crafting_driver)) == (
        "sound",
        2,
    )


@pytest.mark.parametrize(("face", "inflicted"), [(3, 2), (2, 1)])
def test_what_is_disabled_takes_one_roll_at_half_its_level(
    crafting_driver, campaign_fixture, player, face, inflicted
):
    campaign_fixture.add(RollOverride(key=f"repair/{crafting_driver.ketta.serial}/1#1d20", face=face))
    submit_form(
        player,
        campaign_fixture.build_url("crafting:restart", add_damaged_turret(crafting_driver, "disabled")),
    )
    assert (get_community_damage(crafting_driver), crafting_driver.get_stock(crafting_driver.ketta)) == (
        inflicted,
        TURRET_COST,
    )


@pytest.mark.parametrize("page", ["repair", "restart"])
def test_what_is_destroyed_cannot_be_repaired(crafting_driver, campaign_fixture, player, page):
    response = player.post(
        campaign_fixture.build_url(f"crafting:{page}", add_damaged_turret(crafting_driver, "destroyed")),
        {"character": crafting_driver.ketta.pk},
    )
    assert "beyond repair" in response.text


def test_a_repair_ends_and_gives_its_iotum_back_if_the_damage_gets_worse(
    crafting_driver, campaign_fixture, player
):
    broken = add_damaged_turret(crafting_driver, "minor")
    submit_form(player, campaign_fixture.build_url("crafting:repair", broken))
    with campaign_fixture.edit_and_commit() as game:
        game.get(Structure, broken.pk).condition = "destroyed"
    assert (campaign_fixture.load_game().all(Project), crafting_driver.get_stock(crafting_driver.ketta)) == (
        [],
        TURRET_COST,
    )


def test_an_automaton_has_health(crafting_driver, campaign_fixture, player):
    crab = campaign_fixture.add(Automaton(character=crafting_driver.ketta, name="Clatter", level=3))
    assert (
        "9 of 9 already" in player.post(campaign_fixture.build_url("crafting:mend", crab), follow=True).text
    )
    player.post(campaign_fixture.build_url("crafting:harm", crab))
    assert campaign_fixture.campaign.ledger.latest("number").summary == f"{crab}: −1 health"
    assert (
        "8</span><small> / 9 health"
        in player.get(campaign_fixture.build_url("characters:sheet", crafting_driver.ketta)).text
    )


@pytest.mark.parametrize(
    ("kind", "condition", "held"),
    [
        ("installation", "minor", {"io": 1, "azure_steel": 1}),
        ("vehicle", "major", {"io": 3, "azure_steel": 1}),
        ("civic", "major", {}),
    ],
)
def test_numenera_with_no_plan_takes_iotum_by_its_level(
    crafting_driver, campaign_fixture, player, kind, condition, held
):
    crafting_driver.give_stock(crafting_driver.ketta, azure_steel=1)
    matches = Structure(
        community_id=crafting_driver.thawl.pk, name="Relic", kind=kind, level=5, condition=condition
    )
    submit_form(player, campaign_fixture.build_url("crafting:repair", campaign_fixture.add(matches)))
    assert [project.held for project in campaign_fixture.load_game().all(Project)] == [held]


def test_a_repair_gives_its_iotum_back_if_the_structure_is_removed(crafting_driver, campaign_fixture, player):
    broken = add_damaged_turret(crafting_driver, "major")
    submit_form(player, campaign_fixture.build_url("crafting:repair", broken))
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.get(Structure, broken.pk))
    assert (campaign_fixture.load_game().all(Project), crafting_driver.get_stock(crafting_driver.ketta)) == (
        [],
        TURRET_COST,
    )


def break_item(crafting_driver, condition, design="", **fields):
    item = crafting_driver.campaign_fixture.add(Item(character=crafting_driver.ketta, level=3, **fields))
    url = crafting_driver.campaign_fixture.build_url("crafting:condition")
    submit_form(crafting_driver.client, url, item=item.pk, condition=condition, design=design)
    return crafting_driver.campaign_fixture.load_game().all(DamagedItem)[-1]


@pytest.mark.parametrize(
    ("name", "kind", "design", "subtasks", "held"),
    [
        ("Salvager’s lens", "artifact", "", 4, {"io": 2, "responsive_synth": 2}),
        ("Bessie", "gear", "hover-disc", 4, {"responsive_synth": 2, "apt_clay": 2}),
        ("Humming rod", "artifact", "", 4, {"io": 2, "apt_clay": 1}),
        ("Old shield", "gear", "", 2, {}),
    ],
)
def test_a_carried_item_is_repaired_as_its_kind(
    crafting_driver, campaign_fixture, player, name, kind, design, subtasks, held
):
    crafting_driver.give_stock(crafting_driver.ketta, apt_clay=2)
    broken = break_item(crafting_driver, "major", design, name=name, kind=kind)
    assert (
        "major damage: does not work"
        in player.get(campaign_fixture.build_url("characters:sheet", crafting_driver.ketta)).text
    )
    submit_form(player, campaign_fixture.build_url("crafting:repair", broken))
    assert [project.held for project in campaign_fixture.load_game().all(Project)] == [held]
    crafting_driver.load_dice(*[20] * subtasks)
    crafting_driver.work_days(18)
    assert sum("passes" in line for line in crafting_driver.get_log_lines()) == subtasks
    game = campaign_fixture.load_game()
    assert ([item.name for item in game.all(Item)], game.all(DamagedItem)) == ([name], [])


def test_a_disabled_item_shows_its_odds_and_takes_one_roll(crafting_driver, campaign_fixture, player):
    url = campaign_fixture.build_url(
        "crafting:restart", break_item(crafting_driver, "disabled", name="Rod", kind="artifact")
    )
    assert "Ketta: 90%" in player.get(url).text
    campaign_fixture.add(RollOverride(key=f"repair/{crafting_driver.ketta.serial}/1#1d20", face=3))
    submit_form(player, url)
    assert campaign_fixture.load_game().all(DamagedItem) == []


def test_an_item_marked_sound_ends_its_repair(crafting_driver, campaign_fixture, player):
    broken = break_item(crafting_driver, "minor", name="Salvager’s lens", kind="artifact")
    submit_form(player, campaign_fixture.build_url("crafting:repair", broken))
    submit_form(
        player, campaign_fixture.build_url("crafting:condition"), item=broken.item_id, condition="sound"
    )
    game = campaign_fixture.load_game()
    assert (game.all(Project), game.all(DamagedItem), crafting_driver.get_stock(crafting_driver.ketta)) == (
        [],
        [],
        TURRET_COST,
    )


def test_a_player_marks_only_their_own_items(crafting_driver, campaign_fixture, player):
    other = campaign_fixture.add(Character(name="Pell"))
    item = campaign_fixture.add(Item(character=other, name="Rod"))
    response = player.post(
        campaign_fixture.build_url("crafting:condition"), {"item": item.pk, "condition": "destroyed"}
    )
    assert (list(response.context["form"].errors), campaign_fixture.load_game().all(DamagedItem)) == (
        ["item"],
        [],
    )


@pytest.mark.parametrize(("face", "condition"), [(3, "sound"), (2, "disabled")])
def test_a_restart_takes_a_d20_from_the_table(crafting_driver, campaign_fixture, player, face, condition):
    stopped = add_damaged_turret(crafting_driver, "disabled")
    submit_form(player, campaign_fixture.build_url("crafting:restart", stopped), face=face)
    assert campaign_fixture.reload_row(stopped).condition == condition


def test_a_damaged_item_follows_its_plan_to_a_new_name(crafting_driver, campaign_fixture, gm):
    broken = break_item(crafting_driver, "major", "hover-disc", name="Bessie")
    submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", "hover-disc"), name="Skimmer")
    assert "in the plan for Skimmer" in gm.get(campaign_fixture.build_url("crafting:repair", broken)).text


def test_automaton_notes_keep_their_lines(crafting_driver, campaign_fixture, player):
    crab = campaign_fixture.add(Automaton(character=crafting_driver.ketta, name="Clatter", level=3))
    notes = "\n".join(["Carries rope"] * 50)
    submit_form(player, campaign_fixture.build_url("crafting:automaton", crab), notes=notes)
    assert (
        f'class="multiline">{notes}<'
        in player.get(campaign_fixture.build_url("characters:sheet", crafting_driver.ketta)).text
    )
