import re

import pytest

from campaigns.models import ChronicleEntry
from campaigns.rules.exceptions import RuleViolationError
from characters.forms import BELONGING_FORMS
from characters.models import Character, CheckRoll, Item, PoolModifier, Skill, StockEntry
from characters.services import stock
from crafting.models import DamagedItem
from tests.downtime.driver import DowntimeDriver
from tests.fixtures import parse_form_data, submit_form


def test_a_players_new_wright_is_theirs_and_trained_in_crafting(campaign_fixture, player):
    submit_form(player, campaign_fixture.build_url("characters:new"), name="Ketta", type="wright")
    game = campaign_fixture.load_game()
    assert game.first(Character).player_id == campaign_fixture.player.pk
    assert [skill.level for skill in game.all(Skill)] == [1, -1, -1]


def test_a_player_edits_only_their_own_and_never_the_gms_notes(campaign_fixture, player):
    own, other = (
        campaign_fixture.create_character(gm_notes="Cursed"),
        campaign_fixture.create_character("Brack", player_id=None),
    )
    assert player.post(campaign_fixture.build_url("characters:edit", other)).status_code == 403
    assert "Cursed" not in player.get(campaign_fixture.build_url("characters:edit", own)).text
    submit_form(player, campaign_fixture.build_url("characters:edit", own), shins=9, gm_notes="Blessed")
    assert (campaign_fixture.reload_row(own).shins, campaign_fixture.reload_row(own).gm_notes) == (
        9,
        "Cursed",
    )


def test_a_check_pays_for_effort_and_is_noted(campaign_fixture, player):
    pc = campaign_fixture.create_character(effort=2, might_edge=1)
    form_data = {"difficulty": 5, "effort": 2, "assets": 1, "pool": "might"}
    assert "75%" in player.get(campaign_fixture.build_url("characters:odds", pc), form_data).text
    submit_form(player, campaign_fixture.build_url("characters:check", pc), **form_data)
    assert campaign_fixture.reload_row(pc).might_spent == 4
    assert "against 6" in CheckRoll.objects.get().text


def test_effort_that_cannot_be_paid_is_refused(campaign_fixture, player):
    pc = campaign_fixture.create_character(might=2)
    form = submit_form(player, campaign_fixture.build_url("characters:check", pc), effort=1).context["form"]
    assert form.has_error("effort", "insufficient_pool")
    assert re.findall(r"\d+", form.errors["effort"][0]) == ["3", "2"]
    assert not CheckRoll.objects.exists()


def test_recovery_is_a_d6_plus_tier_and_a_day_fills_the_pools(campaign_fixture, player, monkeypatch):
    monkeypatch.setattr(
        "campaigns.persistence.recorded_dice.compute_keyed_roll", lambda secret, key, sides: 4
    )
    pc = campaign_fixture.create_character(tier=2, might_spent=9, speed_spent=2)
    player.post(campaign_fixture.build_url("characters:recover", pc, "speed"))
    assert (campaign_fixture.reload_row(pc).speed_spent, campaign_fixture.reload_row(pc).might_spent) == (
        0,
        5,
    )
    DowntimeDriver(campaign_fixture).advance_time(1, "day")
    assert campaign_fixture.reload_row(pc).might_spent == 0


def test_stock_never_goes_negative_and_keeps_a_history(campaign_fixture):
    pc = campaign_fixture.create_character()
    with campaign_fixture.edit_and_commit() as game:
        stock.add_stock(game, pc, "io", 3, "Found")
        with pytest.raises(RuleViolationError) as raised:
            stock.remove_stock(game, pc, "io", 4, "Spent")
        assert (raised.value.code, re.findall(r"\d+", str(raised.value))) == (
            "insufficient_stock",
            ["4", "3"],
        )
        stock.remove_stock(game, pc, "io", 3, "Spent")
    assert stock.get_stock(campaign_fixture.load_game(), pc) == {}
    assert [entry.units for entry in campaign_fixture.load_game().query_history(StockEntry)] == [-3, 3]


def test_the_line_of_a_damaged_item_gives_its_condition(campaign_fixture, player):
    pc = campaign_fixture.create_character()
    _, rod = (campaign_fixture.add(Item(character_id=pc.pk, name=name)) for name in ("Rope", "Rod"))
    campaign_fixture.add(DamagedItem(item_id=rod.pk, condition="major"))
    items_html = (
        player.get(campaign_fixture.build_url("characters:sheet", pc))
        .text.split('id="items"')[1]
        .split("</ul>")[0]
    )
    lines = items_html.split("<li>")[1:]
    assert [("Rod" in line, "Major damage" in line) for line in lines] == [(False, False), (True, True)]


@pytest.mark.parametrize(
    ("was", "level", "now", "expected"),
    [
        ("glaive", -1, "wright", [1, -1, -1]),
        ("wright", 1, "nano", [-1, -1, 1]),
        ("wright", 2, "delve", [2, 1, -1]),
    ],
)
def test_a_change_of_type_moves_only_a_starting_skill(campaign_fixture, player, was, level, now, expected):
    pc = campaign_fixture.create_character(type=was)
    with campaign_fixture.edit_and_commit() as game:
        game.first(Skill, name="Crafting numenera").level = level
    submit_form(player, campaign_fixture.build_url("characters:edit", pc), type=now)
    assert [skill.level for skill in campaign_fixture.load_game().all(Skill)] == expected


def test_a_new_character_needs_a_type_that_somebody_chose(campaign_fixture, player):
    response = submit_form(player, campaign_fixture.build_url("characters:new"), name="Ketta")
    assert response.context["form"].has_error("type", "required")
    assert campaign_fixture.load_game().all(Character) == []


def test_a_long_note_is_folded_and_stays_text(campaign_fixture, player):
    pc = campaign_fixture.create_character()
    campaign_fixture.add(Item(character_id=pc.pk, name="Lens", notes="It hums. " * 50 + "<b>End</b>"))
    visible_html, collapsed_html = player.get(campaign_fixture.build_url("characters:sheet", pc)).text.split(
        "All about Lens"
    )
    assert visible_html.count("It hums") < 20
    assert "&lt;b&gt;End" in collapsed_html


def test_the_chronicle_says_when_a_timed_loss_ends(campaign_fixture):
    pc = campaign_fixture.create_character("Ketta")
    campaign_fixture.add(
        PoolModifier(character_id=pc.pk, name="Losing Ansa", pool="might", amount=-1, expires=3)
    )
    DowntimeDriver(campaign_fixture).advance_time(3, "day")
    assert "Ketta regains 1 Might (Losing Ansa)." in campaign_fixture.load_game().query_history(
        ChronicleEntry
    ).values_list("text", flat=True)


def test_a_negative_edge_is_stored_and_adds_to_the_cost_of_effort(campaign_fixture, player):
    pc = campaign_fixture.create_character()
    submit_form(player, campaign_fixture.build_url("characters:edit", pc), might_edge=-1)
    submit_form(
        player, campaign_fixture.build_url("characters:check", pc), difficulty=1, effort=1, pool="might"
    )
    assert (campaign_fixture.reload_row(pc).might_edge, campaign_fixture.reload_row(pc).might_spent) == (
        -1,
        4,
    )


def test_a_player_removes_gear_in_one_tap_and_can_undo_it(campaign_fixture, player):
    pc = campaign_fixture.create_character()
    rope = campaign_fixture.add(Item(character_id=pc.pk, name="Rope"))
    response = player.post(
        campaign_fixture.build_url("characters:change", pc, "items", rope), {"remove": ""}, follow=True
    )
    undo_url = campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision)
    assert (campaign_fixture.reload_row(rope), undo_url in response.text) == (None, True)
    player.post(undo_url)
    assert campaign_fixture.reload_row(rope).name == "Rope"


def test_rolls_beyond_the_latest_stay_readable(campaign_fixture, player):
    pc = campaign_fixture.create_character()
    for difficulty in range(1, 7):
        submit_form(player, campaign_fixture.build_url("characters:check", pc), difficulty=difficulty)
    assert "a difficulty 1 " not in player.get(campaign_fixture.build_url("characters:sheet", pc)).text
    assert player.get(campaign_fixture.build_url("characters:rolls", pc)).text.count("a difficulty ") == 6


@pytest.mark.parametrize("part", ["items", "abilities"])
def test_a_pasted_list_keeps_its_lines(campaign_fixture, player, part):
    pc, notes = campaign_fixture.create_character(), "- rope\r\n- chalk"
    submit_form(player, campaign_fixture.build_url("characters:add", pc, part), name="Pack", notes=notes)
    [row] = campaign_fixture.load_game().all(BELONGING_FORMS[part]._meta.model)
    form = parse_form_data(player.get(campaign_fixture.build_url("characters:change", pc, part, row)))
    assert form["notes"][0].splitlines() == ["- rope", "- chalk"]
    sheet = player.get(campaign_fixture.build_url("characters:sheet", pc)).text
    assert f'<small class="multiline">{row.notes}</small>' in sheet
