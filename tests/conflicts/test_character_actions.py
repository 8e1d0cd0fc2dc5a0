"""PCs declare and roll actions in a conflict."""

import pytest
from django.db import transaction

from characters.models import Character, Skill
from conflicts.models import CharacterAction, Threat
from conflicts.rules.community_tasks import COMMUNITY_TASKS
from minimal_d6.models import MINIMAL_D6, Sheet
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import ClassName
from minimal_d6.services import sheets
from tests.fixtures import parse_form_data, submit_form


@pytest.fixture
def pc(campaign_fixture):
    return campaign_fixture.create_character(effort=2, might=20, might_edge=1)


def build_action_url(conflict_driver, pc, view, *url_args, exchange=1):
    return conflict_driver.build_url(view, pc, exchange, *url_args)


def get_first_action(campaign_fixture):
    return campaign_fixture.load_game().first(CharacterAction)


def test_the_player_sees_the_odds_spends_effort_and_rolls(campaign_fixture, gm, player, conflict_driver, pc):
    assert player.post(
        build_action_url(conflict_driver.start(), pc, "declare", "rally")
    ).url == build_action_url(conflict_driver, pc, "roll")
    assert (
        "45%" in player.get(build_action_url(conflict_driver, pc, "roll")).text
    )  # difficulty 4 needs 12 or more
    odds = player.get(
        build_action_url(conflict_driver, pc, "odds"), {"effort": 2, "pool": "might", "assets": 0}
    ).text
    assert "75%" in odds
    assert "costs 4 points" in odds
    assert ">0</span> of 1 PC ready" in gm.get(conflict_driver.build_url("detail")).text
    submit_form(player, build_action_url(conflict_driver, pc, "roll"), effort=2, assets=2)
    assert campaign_fixture.reload_row(pc).might_spent == 4
    assert ">1</span> of 1 PC ready" in gm.get(conflict_driver.build_url("detail")).text
    assert conflict_driver.resolve().pool_losses == (1, 2, 3)
    assert conflict_driver.resolve().pool_losses == (3, 3, 5)


@pytest.mark.parametrize(
    ("task", "die", "lost"),
    [
        ("rally", 12, (3, 3, 5)),
        ("rally", 11, (3, 3, 4)),
        ("fortify", 12, (2, 3, 4)),
        ("sabotage", 12, (2, 3, 4)),
        ("evacuate", 12, (2, 3, 4)),
        ("tend", 12, (2, 3, 4)),
        ("shore_up", 12, (3, 2, 4)),
    ],
)
def test_what_each_task_is_worth(gm, conflict_driver, pc, task, die, lost):
    gm.post(build_action_url(conflict_driver.start().resolve(), pc, "declare", task, exchange=2))
    submit_form(gm, build_action_url(conflict_driver, pc, "roll", exchange=2), die=die)
    assert conflict_driver.resolve().pool_losses == lost


@pytest.mark.parametrize("task", ["tend", "shore_up"])
def test_nothing_is_restored_to_a_full_pool(campaign_fixture, player, conflict_driver, pc, task):
    url = build_action_url(conflict_driver.start(), pc, "declare", task)
    assert url not in player.get(conflict_driver.build_url("detail")).text
    assert "would change nothing" in player.post(url, follow=True).text
    assert get_first_action(campaign_fixture) is None


def get_offered_tasks(client, conflict_driver, pc):
    page = client.get(build_action_url(conflict_driver, pc, "choose")).text
    return {
        task for task in COMMUNITY_TASKS if build_action_url(conflict_driver, pc, "declare", task) in page
    }


def change_enemy(campaign_fixture, **enemy):
    with campaign_fixture.edit_and_commit() as game:
        for name, value in enemy.items():
            setattr(game.first(Threat), name, value)


FIRST_EXCHANGE_TASKS = {"rally", "fortify", "sabotage", "evacuate"}


@pytest.mark.parametrize(
    ("enemy", "useless"),
    [
        ({}, set()),
        ({"traits": ["sapping"]}, {"evacuate"}),
        ({"traits": ["marauding"]}, set()),
        ({"traits": ["stealthy"]}, {"rally"}),
        ({"damage": 1}, {"evacuate"}),  # the first odd point falls on infrastructure
        ({"damage": 0}, {"fortify", "sabotage", "evacuate"}),
        ({"armor": 2}, set()),
        ({"armor": 3}, {"rally"}),
        ({"underwater": True}, {"rally"}),
        ({"form": "disaster", "disaster": "flood"}, {"rally"}),
        ({"form": "disaster", "disaster": "plague"}, {"rally", "fortify"}),
    ],
)
def test_a_task_that_cannot_help_is_neither_offered_nor_accepted(
    campaign_fixture, player, conflict_driver, pc, enemy, useless
):
    change_enemy(campaign_fixture, **enemy)
    assert get_offered_tasks(player, conflict_driver.start(), pc) == FIRST_EXCHANGE_TASKS - useless
    for task in useless:
        assert (
            "would change nothing"
            in player.post(build_action_url(conflict_driver, pc, "declare", task), follow=True).text
        )


def test_two_rallies_together_get_through_armor_that_stops_one(campaign_fixture, player, conflict_driver, pc):
    change_enemy(campaign_fixture, armor=3)
    campaign_fixture.create_character("Dorrun")
    assert "rally" in get_offered_tasks(player, conflict_driver.start(), pc)


def test_a_success_can_leave_nothing_for_the_next_pc_to_do(campaign_fixture, player, conflict_driver, pc):
    dorrun = campaign_fixture.create_character("Dorrun")
    player.post(build_action_url(conflict_driver.start(), pc, "declare", "evacuate"))
    submit_form(player, build_action_url(conflict_driver, pc, "roll"), die=20)
    assert get_offered_tasks(player, conflict_driver, dorrun) == FIRST_EXCHANGE_TASKS - {
        "evacuate"
    }  # 3 damage puts only 1 on health


def test_the_tasks_on_offer_give_no_hidden_force_away(campaign_fixture, gm, player, conflict_driver, pc):
    change_enemy(campaign_fixture, traits=["sapping"])
    conflict_driver.start().join(Threat(name="Knives", traits=["marauding"], secret=True))
    assert get_offered_tasks(player, conflict_driver, pc) == FIRST_EXCHANGE_TASKS - {"evacuate"}
    assert get_offered_tasks(gm, conflict_driver, pc) == FIRST_EXCHANGE_TASKS


def test_against_unseen_enemies_alone_any_defence_may_help(campaign_fixture, player, conflict_driver, pc):
    conflict_driver.start()
    change_enemy(campaign_fixture, traits=["sapping"], secret=True)
    assert get_offered_tasks(player, conflict_driver, pc) == FIRST_EXCHANGE_TASKS - {"sabotage"}


def test_one_try_an_exchange(campaign_fixture, player, conflict_driver, pc):
    player.post(build_action_url(conflict_driver.start(), pc, "declare", "rally"))
    submit_form(player, build_action_url(conflict_driver, pc, "roll"))
    rows = campaign_fixture.read_rows()
    player.post(build_action_url(conflict_driver, pc, "roll"), {"effort": 1, "pool": "might", "assets": 0})
    player.post(build_action_url(conflict_driver, pc, "declare", "fortify"))
    assert campaign_fixture.read_rows() == rows


def test_an_undone_roll_comes_up_the_same(campaign_fixture, gm, player, conflict_driver, pc):
    faces = []
    for task in ("rally", "fortify"):
        player.post(
            build_action_url(conflict_driver if faces else conflict_driver.start(), pc, "declare", task)
        )
        submit_form(player, build_action_url(conflict_driver, pc, "roll"))
        faces.append(get_first_action(campaign_fixture).roll)
        gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert faces[0] == faces[1] != ""


def test_a_player_types_in_their_own_die_and_the_table_is_told(campaign_fixture, player, conflict_driver, pc):
    player.post(build_action_url(conflict_driver.start(), pc, "declare", "rally"))
    assert (
        "A d20 cannot show 21."
        in submit_form(player, build_action_url(conflict_driver, pc, "roll"), die=21, effort=1).text
    )
    assert campaign_fixture.reload_row(pc).might_spent == 0
    submit_form(player, build_action_url(conflict_driver, pc, "roll"), die=12)
    assert (get_first_action(campaign_fixture).success, get_first_action(campaign_fixture).roll) == (
        True,
        "12 against 12, typed in",
    )


def test_effort_that_cannot_be_paid_is_refused(campaign_fixture, player, conflict_driver):
    weak = campaign_fixture.create_character("Wisp", effort=2, might=2)
    player.post(build_action_url(conflict_driver.start(), weak, "declare", "rally"))
    assert (
        "That costs 5 Might, and Wisp has 2."
        in submit_form(player, build_action_url(conflict_driver, weak, "roll"), effort=2, pool="might").text
    )
    assert not get_first_action(campaign_fixture).roll


def test_a_roll_that_comes_too_late_leads_back_to_the_battle(campaign_fixture, player, conflict_driver, pc):
    player.post(build_action_url(conflict_driver.start(), pc, "declare", "rally"))
    late = player.post(
        build_action_url(conflict_driver.resolve(), pc, "roll"), {"effort": 2, "pool": "might", "assets": 0}
    )
    assert late.url == conflict_driver.build_url("detail")
    assert campaign_fixture.reload_row(pc).might_spent == 0


def test_nobody_acts_for_another_players_character(campaign_fixture, player, conflict_driver):
    other = campaign_fixture.add(Character(name="Dorrun"))
    assert (
        player.post(build_action_url(conflict_driver.start(), other, "declare", "rally")).status_code == 403
    )


def test_an_ability_waits_for_the_gms_ruling(campaign_fixture, gm, player, conflict_driver):
    nano = campaign_fixture.create_character("Oshune", tier=6)
    submit_form(player, build_action_url(conflict_driver.start(), nano, "ability"), words="Move Mountains")
    assert player.get(build_action_url(conflict_driver, nano, "roll")).url == conflict_driver.build_url(
        "detail"
    )
    assert "a great act is rank 3" in gm.get(build_action_url(conflict_driver, nano, "rule")).text
    beast = conflict_driver.get_combatant("Callerail")
    submit_form(
        gm,
        build_action_url(conflict_driver, nano, "rule"),
        effect="strike",
        amount=3,
        target=beast.pk,
        difficulty=0,
    )
    submit_form(player, build_action_url(conflict_driver, nano, "roll"))
    assert conflict_driver.resolve().pool_losses == (1, 2, 5)


def test_sitting_out_counts_as_ready(gm, player, conflict_driver, pc):
    player.post(build_action_url(conflict_driver.start(), pc, "sit_out"))
    assert ">1</span> of 1 PC ready" in gm.get(conflict_driver.build_url("detail")).text


def test_a_pc_can_aid_an_allied_horde(campaign_fixture, gm, conflict_driver, pc):
    riders = conflict_driver.join(Threat(name="Riders", level=1), side=1)
    gm.post(build_action_url(conflict_driver.start(), pc, "declare", "rally"))
    submit_form(gm, build_action_url(conflict_driver, pc, "roll"), target=riders.pk, die=20)
    assert get_first_action(campaign_fixture).target.pk == riders.pk
    assert conflict_driver.resolve().pool_losses[2] == 2 + 1 + 1


def test_winning_changes_are_drawn_from_the_pcs_who_have_a_chance(campaign_fixture, gm, conflict_driver):
    assert "No PC has a chance" in gm.get(conflict_driver.build_url("detail")).text
    campaign_fixture.create_character()
    assert "<strong>+1 damage</strong>" in gm.get(conflict_driver.build_url("detail")).text
    submit_form(
        gm, campaign_fixture.build_url("conflicts:threat", conflict_driver.beast), level=10, lesser=""
    )
    assert "No PC has a chance" in gm.get(conflict_driver.build_url("detail")).text


@pytest.mark.parametrize("odd", ["", "-1", "9" * 30, "a\0b", "<blink>🐙", "x" * 300])
def test_odd_values_in_the_forms_of_a_live_battle_are_refused_or_kept_as_text(gm, conflict_driver, pc, odd):
    conflict_driver.join(Threat(name="Reavers", traits=["marauding", "patrolling", "reconnaissance"]))
    gm.post(build_action_url(conflict_driver.start(), pc, "declare", "sabotage"))
    urls = [
        conflict_driver.build_combatant_url("Thawl", "shares", 1),
        conflict_driver.build_combatant_url("Reavers", "orders"),
    ]
    for url in [
        *urls,
        *(build_action_url(conflict_driver, pc, view) for view in ("rule", "roll", "ability")),
    ]:
        untouched = parse_form_data(gm.get(url))
        for name in untouched.keys() - {"csrfmiddlewaretoken", "seen"}:
            with transaction.atomic():
                response = gm.post(url, {**untouched, name: odd}, follow=True)
                assert response.status_code == 200
                assert "<blink>" not in response.text
                transaction.set_rollback(True)


def test_a_minimal_d6_character_rolls_their_own_dice(campaign_fixture, player, conflict_driver):
    with campaign_fixture.edit_and_commit() as game:
        game.world.rule_sets.append(MINIMAL_D6)
        wren = Character(name="Wren", player_id=campaign_fixture.player.pk)
        sheet = Sheet(might=5, speed=3, intellect=1)
        sheet.build, sheet.armor = Build.create_initial(ClassName("glaive")), "light"
        sheets.create_character(game, wren, sheet)
    player.post(build_action_url(conflict_driver.start(), wren, "declare", "rally"))
    assert "Effort" not in player.get(build_action_url(conflict_driver, wren, "roll")).text
    submit_form(player, build_action_url(conflict_driver, wren, "roll"))
    assert get_first_action(campaign_fixture).roll
    assert "against 12" not in get_first_action(campaign_fixture).roll


def test_the_roll_shows_the_sum_behind_its_difficulty(campaign_fixture, player, conflict_driver, pc):
    campaign_fixture.add(Skill(character_id=pc.pk, name="Sneaking", level=-1))
    campaign_fixture.add(Skill(character_id=pc.pk, name="Oratory", level=2))
    origin = "3 for the rank of Callerail, +1 by house rule"
    assert origin in player.get(conflict_driver.start().build_url("detail")).text
    player.post(build_action_url(conflict_driver, pc, "declare", "rally"))
    skills = [
        label
        for _, label in player.get(build_action_url(conflict_driver, pc, "roll"))
        .context["form"]
        .fields["skill"]
        .choices
    ]
    assert (skills[:2], skills[-1]) == (["None", "Specialized: Oratory"], "Inability: Sneaking")
    odds = player.get(
        build_action_url(conflict_driver, pc, "odds"),
        {"effort": 2, "pool": "might", "assets": 1, "skill": "Sneaking"},
    )
    assert "Difficulty 2: needs 6 or more" in odds.text
    assert f"{origin}, +1 inability, −1 for assets, −2 for Effort" in odds.text


def test_a_hidden_enemys_share_of_the_difficulty_is_unnamed(gm, player, conflict_driver, pc):
    conflict_driver.start().join(Threat(name="Vexmarrow", level=5, secret=True))
    player.post(build_action_url(conflict_driver, pc, "declare", "rally"))
    for url in (
        conflict_driver.build_url("detail"),
        build_action_url(conflict_driver, pc, "choose"),
        build_action_url(conflict_driver, pc, "roll"),
    ):
        seen = player.get(url).text
        assert "3 for the rank of Callerail, +1 by house rule, +2 other" in seen
        assert "Vexmarrow" not in seen
        assert "5 for the rank of Vexmarrow, +1 by house rule" in gm.get(url).text


def test_what_was_declared_and_not_rolled_is_in_the_log(gm, player, conflict_driver, pc):
    player.post(build_action_url(conflict_driver.start(), pc, "declare", "sabotage"))
    assert "did nothing" not in player.get(conflict_driver.build_url("detail")).text
    assert conflict_driver.resolve().pool_losses == (1, 2, 2)
    submit_form(player, build_action_url(conflict_driver, pc, "ability", exchange=2), words="Onslaught")
    player.post(build_action_url(conflict_driver.resolve(), pc, "sit_out", exchange=3))
    gm.post(conflict_driver.resolve().build_url("close"))
    report = player.get(conflict_driver.build_url("detail")).text
    assert "Ketta, Sabotage: not rolled in time, so it did nothing." in report
    assert "Ketta, Onslaught: not ruled on in time, so it did nothing." in report
    assert report.count("did nothing") == 2
