import pytest
from django.core.exceptions import NON_FIELD_ERRORS

from characters.models import Item
from minimal_d6.models import Enemy, Fight, FightLogEntry
from minimal_d6.services import fights
from tests.fixtures import submit_form


@pytest.fixture
def add_enemy(campaign_fixture, gm, wren):
    """Start a fight, and return a function that adds an enemy to it."""
    gm.post(campaign_fixture.build_url("minimal_d6:start"))

    def submit_enemy_form(name="Laak", **form_data):
        submit_form(gm, campaign_fixture.build_url("minimal_d6:add_enemy"), name=name, **form_data)
        return campaign_fixture.load_game().all(Enemy)[-1]

    return submit_enemy_form


@pytest.fixture
def post_attack(campaign_fixture, gm):
    def post_attack_form(attacker, target, client=gm, **form_data):
        data = {"target": target.pk, "attribute": "might", **form_data}
        return client.post(campaign_fixture.build_url("minimal_d6:attack", attacker), data, follow=True)

    return post_attack_form


def get_round_and_active_fighter(campaign_fixture):
    game = campaign_fixture.load_game()
    return game.first(Fight).round, str(fights.find_active_fighter(game))


@pytest.mark.parametrize(
    ("enemy", "form_data", "damage"),
    [
        ({"level": 5}, {"faces": "4 4"}, 0),
        ({"level": 5}, {"faces": "5 1"}, 1),
        ({"level": 5}, {"faces": "5 4"}, 4),
        ({"level": 5}, {"faces": "5 4", "weapon_only": "on"}, 1),
        ({"level": 5, "armor": "heavy"}, {"faces": "6 3"}, 1),
        ({"level": 5, "armor": "heavy"}, {"faces": "6 1"}, 0),
        ({"level": 4}, {"faces": "1 2 5"}, 2),
        ({"level": 8}, {"faces": "6"}, 1),
        ({"level": 8, "might": 2}, {"faces": "6 6 1"}, 6),
        ({"level": 5}, {"faces": "1 3 5", "special": "bash"}, 3),
        ({"level": 2}, {"faces": "5", "special": "spin attack*"}, 1),
        ({"level": 5}, {"faces": "5", "disadvantage": "on"}, 1),
    ],
)
def test_a_characters_attack(
    campaign_fixture, player, wren, add_enemy, post_attack, enemy, form_data, damage
):
    target = add_enemy(**enemy)
    post_attack(wren, target, player, **form_data)
    assert (campaign_fixture.reload_row(target).damage, get_round_and_active_fighter(campaign_fixture)) == (
        damage,
        (1, "Laak"),
    )


def test_paying_for_a_starred_special_costs_one_health(campaign_fixture, wren, add_enemy, post_attack):
    post_attack(wren, add_enemy(level=5), special="spin attack*", pay="on", faces="1 1 1")
    assert campaign_fixture.reload_row(wren).damage == 1


def test_a_weapon_that_they_are_inept_with_loses_a_die(campaign_fixture, gm, create_sheet, add_enemy):
    nano = create_sheet("nano", "Oshune")
    gm.post(campaign_fixture.build_url("minimal_d6:join", nano))
    target = add_enemy(level=5)
    gm.post(campaign_fixture.build_url("minimal_d6:give_turn", nano))
    shown = gm.get(
        campaign_fixture.build_url("minimal_d6:odds"), {"target": target.pk, "attribute": "might"}
    ).text
    assert "1d6</span>: 33% to hit" in shown


@pytest.mark.parametrize(
    ("enemy", "form_data", "damage"),
    [({"level": 3}, {"damage_faces": "2 4 1"}, 3), ({"level": 3, "weapon": "medium"}, {}, 1)],
)
def test_an_enemy_deals_its_highest_level_die_or_its_weapons_damage(
    campaign_fixture, gm, wren, add_enemy, post_attack, enemy, form_data, damage
):
    attacker = add_enemy(**enemy)
    gm.post(campaign_fixture.build_url("minimal_d6:end_turn", wren))
    post_attack(attacker, wren, faces="6 1", **form_data)
    assert (campaign_fixture.reload_row(wren).damage, get_round_and_active_fighter(campaign_fixture)) == (
        damage,
        (2, "Wren"),
    )


def test_an_enemy_is_taken_out_at_its_level_and_loses_its_turns(
    campaign_fixture, gm, wren, add_enemy, post_attack
):
    add_enemy(level=2, count=2)
    first = campaign_fixture.load_game().first(Enemy)
    post_attack(wren, first, faces="6 6 6")
    assert "Laak 1 is taken out" in campaign_fixture.load_game().query_history(FightLogEntry).first().text
    assert get_round_and_active_fighter(campaign_fixture) == (1, "Laak 2")
    for _ in range(2):
        gm.post(campaign_fixture.build_url("minimal_d6:harm", campaign_fixture.load_game().all(Enemy)[1]))
    assert get_round_and_active_fighter(campaign_fixture) == (2, "Wren")
    assert "Every enemy is taken out" in gm.get(campaign_fixture.build_url("minimal_d6:fight")).text


def test_a_double_tap_attacks_once(campaign_fixture, player, wren, add_enemy, post_attack):
    target = add_enemy(level=9)
    post_attack(wren, target, player, faces="6")
    assert "It is Laak&#x27;s turn" in post_attack(wren, target, player, faces="6").text
    assert campaign_fixture.reload_row(target).damage == 1


def test_a_refused_damage_roll_changes_nothing(campaign_fixture, gm, wren, add_enemy, post_attack):
    attacker = add_enemy(level=2)
    gm.post(campaign_fixture.build_url("minimal_d6:move_up", attacker))
    before = campaign_fixture.read_rows()
    assert "A d6 cannot show 8" in post_attack(attacker, wren, faces="6", damage_faces="8 1").text
    assert campaign_fixture.read_rows() == before


def test_players_do_not_move_enemies(campaign_fixture, gm, player, wren, add_enemy, post_attack):
    enemy = add_enemy()
    gm.post(campaign_fixture.build_url("minimal_d6:end_turn", wren))
    assert post_attack(enemy, wren, player).status_code == 404
    assert player.post(campaign_fixture.build_url("minimal_d6:harm", enemy)).status_code == 404


def test_an_enemy_in_wait_is_unseen_and_takes_no_turn_until_revealed(
    campaign_fixture, gm, player, wren, add_enemy, post_attack
):
    hidden_enemy = add_enemy("Vexmarrow", secret="on")
    player.post(campaign_fixture.build_url("minimal_d6:end_turn", wren))
    assert get_round_and_active_fighter(campaign_fixture) == (2, "Wren")
    pages = [
        campaign_fixture.build_url("minimal_d6:fight"),
        campaign_fixture.build_url("campaigns:home"),
        campaign_fixture.build_url("campaigns:table"),
    ]
    assert not any("Vexmarrow" in player.get(url).text for url in pages)
    assert "Vexmarrow" not in post_attack(wren, hidden_enemy, player).text
    gm.post(campaign_fixture.build_url("minimal_d6:reveal", hidden_enemy))
    assert all("Vexmarrow" in player.get(url).text for url in pages)


def test_too_many_enemies_are_refused(campaign_fixture, gm, add_enemy):
    add_enemy(count=50)
    response = submit_form(gm, campaign_fixture.build_url("minimal_d6:add_enemy"), name="One more")
    assert response.context["form"].has_error("count", "too_many_enemies")


def test_ending_a_fight_clears_the_enemies_and_keeps_the_wounds(campaign_fixture, gm, wren, add_enemy):
    add_enemy()
    gm.post(campaign_fixture.build_url("minimal_d6:harm", wren))
    gm.post(campaign_fixture.build_url("minimal_d6:end"))
    game = campaign_fixture.load_game()
    assert (
        fights.find_current_fight(game),
        fights.list_fighters(game),
        campaign_fixture.reload_row(wren).damage,
    ) == (None, [], 1)


@pytest.mark.parametrize(("quartered", "damage"), [(0, 4), (1, 2)])
def test_a_cyphers_damage_is_converted_and_the_cypher_used_up(
    campaign_fixture, player, wren, add_enemy, quartered, damage
):
    with campaign_fixture.edit_and_commit() as game:
        game.world.house_rules = {"d6_conversion": quartered}
    target = add_enemy(level=9, armor="light")
    item = campaign_fixture.add(Item(character_id=wren.character_id, kind="cypher", name="Orb"))
    submit_form(
        player, campaign_fixture.build_url("minimal_d6:use_item", wren, item), damage=9, target=target.pk
    )
    assert (campaign_fixture.reload_row(target).damage, campaign_fixture.reload_row(item)) == (damage, None)


def test_an_artifact_heals_a_point_for_a_point_and_remains(campaign_fixture, player, create_sheet):
    sheet = create_sheet(damage=5)
    item = campaign_fixture.add(Item(character_id=sheet.character_id, kind="artifact", name="Rod"))
    submit_form(player, campaign_fixture.build_url("minimal_d6:use_item", sheet, item), healing=3)
    assert (campaign_fixture.reload_row(sheet).damage, campaign_fixture.reload_row(item).quantity) == (2, 1)


def test_the_odds_give_their_reasons(campaign_fixture, gm, create_sheet, add_enemy):
    nano = create_sheet("nano", "Oshune", specials="skilled with numenera")
    gm.post(campaign_fixture.build_url("minimal_d6:join", nano))
    add_enemy(level=3)
    gm.post(campaign_fixture.build_url("minimal_d6:give_turn", nano))
    page = gm.get(campaign_fixture.build_url("minimal_d6:fight")).text
    assert all(words in page for words in ("2d6", "more die: higher Might", "fewer: inept with all weapons"))
    assert "skilled with numenera" not in page


def test_a_friend_is_not_offered_as_the_target_once_the_foes_are_down(
    campaign_fixture, gm, create_sheet, add_enemy
):
    gm.post(campaign_fixture.build_url("minimal_d6:join", create_sheet(name="Oshune")))
    gm.post(campaign_fixture.build_url("minimal_d6:harm", add_enemy(level=1)))
    assert "There is nobody to attack" in gm.get(campaign_fixture.build_url("minimal_d6:fight")).text


def test_a_device_hurts_only_whom_it_is_aimed_at_and_takes_the_turn(
    campaign_fixture, player, wren, add_enemy
):
    target = add_enemy(level=9)
    item = campaign_fixture.add(Item(character_id=wren.character_id, kind="cypher", name="Orb"))
    url = campaign_fixture.build_url("minimal_d6:use_item", wren, item)
    response = submit_form(player, url, damage=4)
    assert response.context["form"].has_error("target", "target_required")
    submit_form(player, url, damage=4, target=target.pk)
    assert (
        campaign_fixture.reload_row(wren).damage,
        campaign_fixture.reload_row(target).damage,
        get_round_and_active_fighter(campaign_fixture),
    ) == (0, 2, (1, "Laak"))


def test_someone_who_is_taken_out_uses_nothing(campaign_fixture, player, create_sheet):
    sheet = create_sheet(damage=7)
    item = campaign_fixture.add(Item(character_id=sheet.character_id, kind="artifact", name="Rod"))
    response = submit_form(player, campaign_fixture.build_url("minimal_d6:use_item", sheet, item), healing=3)
    assert response.context["form"].has_error(NON_FIELD_ERRORS, "taken_out")


def test_a_fight_leads_only_the_home_pages_of_those_in_it(campaign_fixture, gm, player, wren, add_enemy):
    def is_fight_panel_first():
        home = player.get(campaign_fixture.build_url("campaigns:home")).text
        return home.index('id="d6-fight"') < home.index(f'id="d6-{wren.pk}"')

    assert is_fight_panel_first()
    gm.post(campaign_fixture.build_url("minimal_d6:withdraw", wren))
    assert not is_fight_panel_first()


@pytest.mark.parametrize(
    ("noun", "special", "faces", "damage"),
    [
        ("jack", "bash", "5 1", 3),
        ("jack", "force push", "5 1 1", 1),
        ("nano", "energy onslaught", "5 1 1", 1),
    ],
)
def test_a_special_never_lends_a_weapons_damage_without_its_drawback(
    campaign_fixture, gm, create_sheet, add_enemy, post_attack, noun, special, faces, damage
):
    sheet, target = create_sheet(noun, "Oshune", specials=special, weapon="heavy"), add_enemy(level=5)
    for step in ("join", "give_turn"):
        gm.post(campaign_fixture.build_url(f"minimal_d6:{step}", sheet))
    post_attack(sheet, target, special=special, faces=faces)
    assert campaign_fixture.reload_row(target).damage == damage


def test_a_player_waits_for_their_turn_to_hurt_with_a_device(campaign_fixture, player, wren, add_enemy):
    target = add_enemy(level=9)
    item = campaign_fixture.add(Item(character_id=wren.character_id, kind="cypher", name="Orb"))
    player.post(campaign_fixture.build_url("minimal_d6:end_turn", wren))
    before, url = campaign_fixture.read_rows(), campaign_fixture.build_url("minimal_d6:use_item", wren, item)
    assert "It is Laak&#x27;s turn" in submit_form(player, url, damage=4, target=target.pk).text
    assert campaign_fixture.read_rows() == before


def test_the_sheet_lists_each_device_once_and_any_of_them_can_be_used(campaign_fixture, player, wren):
    orb, gnats = (
        campaign_fixture.add(Item(character_id=wren.character_id, kind="cypher", name=n))
        for n in ("Orb", "Gnats")
    )
    page = player.get(campaign_fixture.build_url("characters:sheet", wren.character_id)).text
    url = campaign_fixture.build_url("minimal_d6:use_item", wren, orb)
    assert (page.count("Orb"), page.count("Gnats"), url in page) == (1, 1, True)
    submit_form(player, url, item=gnats.pk)
    assert campaign_fixture.load_game().all(Item) == [orb]
