from itertools import product

import pytest
from django.core.exceptions import NON_FIELD_ERRORS

from campaigns.rules.dice_input import SubmittedDice
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character, CheckRoll, Item, PoolModifier
from characters.rules.checks import Check, Pool
from characters.rules.types import CRAFTING
from characters.services import checks
from minimal_d6.models import Sheet
from minimal_d6.services import health
from tests.fixtures import submit_form

CONCEPT = {"name": "Wren", "descriptor": "Swift", "focus": "Rides the Lightning", "focus_special": "bolt"}


def get_remaining_health(campaign_fixture, sheet):
    game = campaign_fixture.load_game()
    return health.compute_health(game, game.get(Sheet, sheet.pk)).left


def get_last_roll(campaign_fixture):
    return campaign_fixture.load_game().query_history(CheckRoll).first()


class TestCreation:
    @pytest.mark.parametrize(
        ("noun", "hit_points", "limit", "defence"),
        [("glaive", 7, 2, 1), ("nano", 5, 3, 0), ("jack", 6, 2, 1)],
    )
    def test_a_player_makes_their_own(self, campaign_fixture, player, noun, hit_points, limit, defence):
        submit_form(
            player,
            campaign_fixture.build_url("minimal_d6:create", noun),
            **CONCEPT,
            skill="maps",
            star="on",
            cypher_1="Orb",
        )
        [sheet] = campaign_fixture.load_game().all(Sheet)
        assert (get_remaining_health(campaign_fixture, sheet), sheet.build.cypher_limit, sheet.defence) == (
            hit_points,
            limit,
            defence,
        )
        assert (sheet.level, sheet.might, sheet.speed, sheet.intellect) == (1, 1, 3, 5)
        assert (len(sheet.build.specials), sheet.build.focus_specials) == (1, ("bolt*",))
        assert (sheet.character.player_id, sheet.character.system) == (
            campaign_fixture.player.pk,
            "minimal_d6",
        )
        page = player.get(campaign_fixture.build_url("characters:sheet", sheet.character)).text
        assert f"Swift {noun.capitalize()} who Rides the Lightning" in page
        assert f"1 of {limit}" in page

    def test_rolled_attributes_are_the_same_after_an_undo(self, campaign_fixture, gm):
        def roll_attributes():
            submit_form(
                gm,
                campaign_fixture.build_url("minimal_d6:create", "nano"),
                **CONCEPT,
                method="roll",
                might="",
            )
            [sheet] = campaign_fixture.load_game().all(Sheet)
            gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
            return sheet.might, sheet.speed, sheet.intellect

        first = roll_attributes()
        assert roll_attributes() == first
        assert set(first) <= set(range(1, 7))

    def test_an_extra_cypher_makes_room_for_one_more(self, campaign_fixture, player):
        cyphers = {f"cypher_{number}": "Orb" for number in (1, 2, 3)}
        submit_form(
            player,
            campaign_fixture.build_url("minimal_d6:create", "jack"),
            **CONCEPT,
            **cyphers,
            pick="carries an extra cypher (3)",
        )
        assert len(campaign_fixture.load_game().all(Item)) == 3

    @pytest.mark.parametrize(
        ("form_data", "reason"),
        [
            ({"pick": "scan"}, "belongs to nanos, so a glaive cannot take it"),
            ({"might": 5}, "These are 5, 3 and 5"),
            ({"method": "table", "speed": 7}, "A d6 cannot show 7"),
            ({"speed": ""}, "Give it a number"),
            ({"weapon": "medium"}, "Select a valid choice"),
            ({"cypher_1": "a", "cypher_2": "b", "cypher_3": "c"}, "can carry 2 cyphers, not 3"),
        ],
    )
    def test_bad_choices_are_refused_with_the_reason(self, campaign_fixture, player, form_data, reason):
        page = submit_form(
            player, campaign_fixture.build_url("minimal_d6:create", "glaive"), **CONCEPT, **form_data
        ).text
        assert reason in page
        assert 'value="Rides the Lightning"' in page
        assert not campaign_fixture.load_game().all(Character)


class TestAdvancement:
    @pytest.mark.parametrize(
        ("form_data", "field", "value"),
        [
            ({"pick": "parry"}, "specials", "bash\nspin attack*\nparry"),
            ({"pick": "inept with numenera"}, "drawbacks", ""),
            ({"pick": "focus", "focus_special": "hurl  fire"}, "focus_specials", "hurl fire"),
        ],
    )
    def test_a_level_gives_one_choice(self, campaign_fixture, gm, player, wren, form_data, field, value):
        url = campaign_fixture.build_url("minimal_d6:advance", wren)
        response = submit_form(player, url, **form_data)
        assert response.context["form"].has_error(NON_FIELD_ERRORS, "no_choice_left")
        gm.post(campaign_fixture.build_url("minimal_d6:gain_level", wren))
        submit_form(player, url, **form_data)
        sheet = campaign_fixture.reload_row(wren)
        assert (getattr(sheet, field), sheet.level, sheet.choices_left) == (value, 2, 0)

    def test_level_stands_for_tier_up_to_six(self, campaign_fixture, gm, wren):
        tiers = []
        for _ in range(6):
            gm.post(campaign_fixture.build_url("minimal_d6:gain_level", wren))
            tiers.append(campaign_fixture.reload_row(wren).character.tier)
        assert tiers == [2, 3, 4, 5, 6, 6]

    def test_a_player_changes_gear_and_not_numbers(self, campaign_fixture, player, wren):
        submit_form(
            player,
            campaign_fixture.build_url("minimal_d6:edit", wren),
            weapon="heavy",
            shins=9,
            level=9,
            might=6,
        )
        sheet = campaign_fixture.reload_row(wren)
        assert (sheet.weapon, sheet.character.shins, sheet.level, sheet.might) == ("heavy", 9, 1, 5)

    def test_not_even_the_gm_writes_in_another_classs_special(self, campaign_fixture, gm, wren):
        response = submit_form(gm, campaign_fixture.build_url("minimal_d6:edit", wren), specials="scan")
        assert response.context["form"].has_error(NON_FIELD_ERRORS, "special_not_in_class")


class TestAtTheTable:
    @pytest.fixture
    def roll(self, campaign_fixture, player, wren):
        return lambda **data: player.post(
            campaign_fixture.build_url("minimal_d6:roll", wren), data, follow=True
        )

    @pytest.mark.parametrize("dice", [1, 2, 3])
    def test_one_tap_rolls_that_many_dice(self, campaign_fixture, roll, dice):
        roll(dice=dice)
        faces = [int(symbol) for symbol in get_last_roll(campaign_fixture).text if symbol.isdigit()]
        assert len(faces) == dice
        assert get_last_roll(campaign_fixture).success == (max(faces) >= 5)

    def test_a_starred_special_is_one_die_or_one_damage(self, campaign_fixture, roll, wren):
        roll(risk="spin attack*", faces="4")
        assert (get_last_roll(campaign_fixture).text, get_remaining_health(campaign_fixture, wren)) == (
            "Wren fails at spin attack: 4 (from the table)",
            7,
        )
        roll(pay="spin attack*", faces="1 2 5")
        assert (get_last_roll(campaign_fixture).success, get_remaining_health(campaign_fixture, wren)) == (
            True,
            6,
        )

    @pytest.mark.parametrize(
        ("data", "reason"),
        [
            ({"dice": 4}, "1, 2 or 3 dice, not 4"),
            ({"dice": 2, "faces": "5 7"}, "A d6 cannot show 7"),
            ({"dice": "x"}, "Enter a whole number"),
            ({"pay": "bash"}, "no starred special"),
            ({"pay": "spin attack*", "faces": "5"}, "3 dice, not 1"),
        ],
    )
    def test_an_impossible_roll_changes_nothing(self, campaign_fixture, roll, data, reason):
        before = campaign_fixture.read_rows()
        assert reason in roll(**data).text
        assert campaign_fixture.read_rows() == before

    def test_nobody_rolls_for_another_player(self, campaign_fixture, player, wren):
        with campaign_fixture.edit_and_commit() as game:
            game.first(Character).player_id = None
        assert (
            player.post(campaign_fixture.build_url("minimal_d6:roll", wren), {"dice": 2}).status_code == 403
        )

    def test_each_rest_gives_one_health_and_takes_longer(self, campaign_fixture, player, create_sheet):
        sheet = create_sheet(damage=2)
        for _ in range(3):
            response = player.post(campaign_fixture.build_url("minimal_d6:rest", sheet), follow=True)
        assert get_last_roll(campaign_fixture).text == "Wren rests for several minutes, and has 7 health"
        assert "has all 7 health already" in response.text

    def test_five_unhurt_days_restore_health_and_the_ladder(self, campaign_fixture, create_sheet):
        create_sheet(damage=3, rests=4)
        game = campaign_fixture.load_game()
        sheet, daily_damage = game.first(Sheet), []
        for day in range(7):
            if day == 2:
                health.adjust_health(game, sheet, -1)
            health.apply_daily_recovery(game)
            daily_damage.append(sheet.damage)
        assert (daily_damage, sheet.rests) == ([3, 3, 4, 4, 4, 4, 0], 0)

    def test_a_pool_point_is_one_health(self, campaign_fixture, wren):
        campaign_fixture.add(
            PoolModifier(character_id=wren.character_id, name="Exercise", pool="might", amount=1)
        )
        assert get_remaining_health(campaign_fixture, wren) == 8

    def test_too_many_cyphers_bring_a_warning(self, campaign_fixture, player, wren):
        campaign_fixture.add(Item(character_id=wren.character_id, name="Orb", kind="cypher", quantity=3))
        assert (
            "more than the 2"
            in player.get(campaign_fixture.build_url("characters:sheet", wren.character_id)).text
        )

    def test_switching_the_rule_set_off_hides_the_sheet_and_keeps_it(self, campaign_fixture, gm, wren):
        with campaign_fixture.edit_and_commit() as game:
            game.world.rule_sets = ["destiny"]
        assert (
            "spin attack"
            not in gm.get(campaign_fixture.build_url("characters:sheet", wren.character_id)).text
        )
        assert gm.post(campaign_fixture.build_url("minimal_d6:rest", wren)).status_code == 404
        assert campaign_fixture.reload_row(wren).specials == "bash\nspin attack*"


class TestTheCheckInterface:
    @pytest.mark.parametrize(
        ("noun", "fields", "check", "dice"),
        [
            ("jack", {}, Check(3, Pool.SPEED), 2),
            ("jack", {}, Check(4, Pool.MIGHT), 3),
            ("jack", {}, Check(4), 1),
            ("jack", {}, Check(4, assets=1), 2),
            ("jack", {}, Check(7, Pool.MIGHT, eased=1), 2),
            ("jack", {"armor": "heavy"}, Check(3, Pool.SPEED), 1),
            ("jack", {"specials": "skilled at farming"}, Check(2, skill="Farming"), 3),
            ("jack", {"knacks": "lies, Farming"}, Check(2, skill="farming"), 3),
            ("jack", {}, Check(2, skill=CRAFTING), 2),
            ("glaive", {}, Check(2, skill=CRAFTING), 1),
            ("nano", {"specials": "skilled with numenera"}, Check(2, skill=CRAFTING), 3),
        ],
    )
    def test_the_odds_shown_are_those_of_every_throw(
        self, campaign_fixture, create_sheet, noun, fields, check, dice
    ):
        create_sheet(noun, **fields)
        game = campaign_fixture.load_game()
        character, throws = game.first(Character), list(product(range(1, 7), repeat=dice))
        successes = [
            checks.attempt_check(game, character, check, SubmittedDice(*faces)).success for faces in throws
        ]
        assert successes == [max(faces) >= 5 for faces in throws]
        assert checks.compute_success_chance(game, character, check) == pytest.approx(
            sum(successes) / len(throws)
        )

    @pytest.mark.parametrize(("difficulty", "success"), [(0, True), (7, False)])
    def test_some_checks_need_no_dice(self, campaign_fixture, wren, difficulty, success):
        game, check = campaign_fixture.load_game(), Check(difficulty, Pool.MIGHT)
        assert checks.attempt_check(game, game.first(Character), check, SubmittedDice()).success is success
        assert checks.compute_success_chance(game, game.first(Character), check) == success

    def test_there_is_no_effort(self, campaign_fixture, wren):
        game = campaign_fixture.load_game()
        with pytest.raises(RuleViolationError, check=lambda error: error.code == "effort_unavailable"):
            checks.attempt_check(game, game.first(Character), Check(3, effort=1), SubmittedDice())

    @pytest.mark.parametrize(
        ("noun", "specials", "steps"),
        [("glaive", "", -1), ("jack", "", 0), ("nano", "skilled with numenera", 1)],
    )
    def test_crafting_reads_specials_and_drawbacks_as_a_skill(
        self, campaign_fixture, create_sheet, noun, specials, steps
    ):
        create_sheet(noun, specials=specials)
        game = campaign_fixture.load_game()
        assert checks.get_skill_level(game, game.first(Character), CRAFTING) == steps
