"""The conflict log reports the applied changes, and stays readable after its rows are removed."""

import pytest

from campaigns.models import ChronicleEntry
from conflicts.models import Combatant, Conflict, Report, Threat
from conflicts.services import conflict_log
from tests.fixtures import parse_form_data, submit_form


@pytest.fixture
def pc(campaign_fixture):
    return campaign_fixture.create_character()


def get_log_lines(conflict_driver, *, public=True):
    game = conflict_driver.table.load_game()
    exchanges = conflict_log.build_conflict_log(game, game.first(Conflict), public=public)
    return [line["text"] for exchange in exchanges for line in exchange["lines"]]


def roll_successful_ability(gm, conflict_driver, pc, effect, amount, target_name, exchange=1):
    submit_form(gm, conflict_driver.build_url("ability", pc, exchange), words="Flare")
    target = conflict_driver.get_combatant(target_name)
    submit_form(
        gm,
        conflict_driver.build_url("rule", pc, exchange),
        effect=effect,
        amount=amount,
        target=target.pk,
        difficulty=0,
    )
    submit_form(gm, conflict_driver.build_url("roll", pc, exchange))


def update_row(campaign_fixture, row, **values):
    with campaign_fixture.edit_and_commit() as game:
        for name, value in values.items():
            setattr(game.get(type(row), row.pk), name, value)


def remove_with_confirmation(client, url):
    confirmation = client.post(url, {"remove": ""})
    assert client.post(url, parse_form_data(confirmation) | {"remove": ""}).status_code == 302
    return confirmation.text


@pytest.mark.parametrize(
    ("beast", "amount", "expected_text", "expected_loss"),
    [
        ({}, 3, "a blow of 3 damage for Callerail", 5),
        ({"traits": ["stealthy"]}, 3, "succeeded, but Callerail took no damage from it", 0),
        ({"armor": 2}, 3, "a blow of 1 damage for Callerail", 1),
        ({"armor": 3}, 3, "succeeded, but Callerail took no damage from it", 0),
        ({}, 20, "a blow of 9 damage for Callerail", 9),
    ],
)
def test_a_blow_is_reported_as_it_landed(
    campaign_fixture, gm, conflict_driver, pc, beast, amount, expected_text, expected_loss
):
    update_row(campaign_fixture, conflict_driver.beast, **beast)
    roll_successful_ability(gm, conflict_driver.start(), pc, "strike", amount, "Callerail")
    assert conflict_driver.resolve().pool_losses[2] == expected_loss
    assert get_log_lines(conflict_driver)[0] == f"Ketta, Flare: {expected_text} (no roll needed)."


def test_a_blow_on_a_force_that_cannot_be_hurt_promises_no_damage(
    campaign_fixture, gm, player, conflict_driver, pc
):
    update_row(campaign_fixture, conflict_driver.beast, traits=["stealthy"])
    roll_successful_ability(gm, conflict_driver.start(), pc, "strike", 3, "Callerail")
    assert (
        "No damage, because Callerail cannot be hurt" in player.get(conflict_driver.build_url("detail")).text
    )


@pytest.mark.parametrize(
    ("effect", "amount", "target_name", "expected_text"),
    [
        ("mend_health", 5, "Thawl", "1 health restored for Thawl"),
        ("shelter", 5, "Thawl", "2 less damage to health for Thawl"),
        ("rank", -9, "Callerail", "−3 effective rank for Callerail"),
        ("armor", -1, "Callerail", "succeeded, but it changed nothing for Callerail"),
        ("mend_infrastructure", 1, "Callerail", "succeeded, but it changed nothing for Callerail"),
    ],
)
def test_other_effects_are_reported_up_to_their_limit(
    gm, conflict_driver, pc, effect, amount, target_name, expected_text
):
    roll_successful_ability(
        gm, conflict_driver.start().resolve(), pc, effect, amount, target_name, exchange=2
    )
    assert f"Ketta, Flare: {expected_text} (no roll needed)." in get_log_lines(conflict_driver.resolve())


def test_two_actions_share_one_limit_and_damage_is_not_netted_against_them(
    campaign_fixture, gm, conflict_driver, pc
):
    conflict_driver.start().resolve()
    for character in (pc, campaign_fixture.create_character("Brack")):
        roll_successful_ability(gm, conflict_driver, character, "mend_health", 1, "Thawl", exchange=2)
    assert get_log_lines(conflict_driver.resolve())[2:6] == [
        "Ketta, Flare: 1 health restored for Thawl (no roll needed).",
        "Brack, Flare: succeeded, but it changed nothing for Thawl (no roll needed).",
        "Thawl regained 1 health.",
        "Thawl lost 2 health and 1 infrastructure to Callerail.",
    ]


def test_an_attacker_that_armor_stopped_is_not_named_as_a_cause(campaign_fixture, conflict_driver):
    update_row(campaign_fixture, conflict_driver.beast, armor=1)
    conflict_driver.join(Threat(name="Militia", level=1), side=1)
    assert "Callerail lost 1 health to Thawl. Armor stopped 2." in get_log_lines(
        conflict_driver.start().resolve()
    )


def test_a_roll_for_an_unplayed_exchange_is_in_the_report(gm, player, conflict_driver, pc):
    gm.post(conflict_driver.start().build_url("declare", pc, 1, "rally"))
    submit_form(gm, conflict_driver.build_url("roll", pc, 1), die=15)
    gm.post(conflict_driver.build_url("close"))
    assert (
        "the exchange was never played (15 against 12" in player.get(conflict_driver.build_url("detail")).text
    )


@pytest.mark.parametrize(
    ("route", "attribute"), [("communities:edit", "town"), ("conflicts:threat", "beast")]
)
def test_removing_a_side_keeps_its_lines_and_halts_the_conflict(
    campaign_fixture, gm, player, conflict_driver, pc, route, attribute
):
    roll_successful_ability(gm, conflict_driver.start(), pc, "strike", 1, "Callerail")
    lines, subject = get_log_lines(conflict_driver.resolve()), getattr(conflict_driver, attribute)
    assert "halts undecided" in remove_with_confirmation(gm, campaign_fixture.build_url(route, subject))
    assert (campaign_fixture.reload_row(subject), get_log_lines(conflict_driver)) == (None, lines)
    for client in (gm, player):
        page = client.get(conflict_driver.build_url("detail")).text
        assert ("Halted" in page, f"{subject} was removed" in page) == (True, True)
    assert gm.get(conflict_driver.build_combatant_url(subject.name, "orders")).status_code == 404
    gm.post(conflict_driver.build_url("close"))
    assert [line["text"] for line in Report.objects.get().log[0]["lines"]] == lines
    assert campaign_fixture.load_game().query_history(ChronicleEntry).first().tone == "plain"


def test_a_halted_conflict_goes_on_with_a_new_force(campaign_fixture, gm, conflict_driver):
    conflict_driver.start().resolve()
    remove_with_confirmation(gm, campaign_fixture.build_url("conflicts:threat", conflict_driver.beast))
    conflict_driver.join(Threat(name="Hounds", level=1))
    assert get_log_lines(conflict_driver.resolve())[-1] == "Hounds lost 2 health to Thawl."


def test_undo_restores_a_removed_force_to_its_conflict(campaign_fixture, gm, conflict_driver):
    conflict_driver.start().resolve()
    remove_with_confirmation(gm, campaign_fixture.build_url("conflicts:threat", conflict_driver.beast))
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert conflict_driver.resolve().pool_losses == (3, 3, 4)


def test_a_removed_secret_force_stays_secret(campaign_fixture, gm, player, conflict_driver):
    hidden_force = conflict_driver.start().join(Threat(name="Vexmarrow", level=1, secret=True))
    conflict_driver.resolve()
    remove_with_confirmation(gm, campaign_fixture.build_url("conflicts:threat", hidden_force.threat_id))
    for url in (conflict_driver.build_url("detail"), campaign_fixture.build_url("downtime:chronicle")):
        assert ("Vexmarrow" in player.get(url).text, "Vexmarrow" in gm.get(url).text) == (False, True)


def test_removing_a_force_from_a_plan_is_listed_first(campaign_fixture, gm, conflict_driver):
    confirmation = remove_with_confirmation(
        gm, campaign_fixture.build_url("conflicts:threat", conflict_driver.beast)
    )
    assert "Callerail is taken out of the plan for The siege." in confirmation
    assert list(map(str, campaign_fixture.load_game().all(Combatant))) == ["Thawl"]


def test_a_removed_characters_actions_stay_in_the_log(campaign_fixture, gm, conflict_driver, pc):
    roll_successful_ability(gm, conflict_driver.start(), pc, "strike", 1, "Callerail")
    lines = get_log_lines(conflict_driver.resolve())
    remove_with_confirmation(gm, campaign_fixture.build_url("characters:edit", pc))
    assert get_log_lines(conflict_driver) == lines
    update_row(campaign_fixture, conflict_driver.beast, secret=True)
    assert not any("Callerail" in line for line in get_log_lines(conflict_driver))


def test_a_rename_to_another_forces_name_blocks_no_order(campaign_fixture, gm, conflict_driver):
    order_url = conflict_driver.build_combatant_url("Callerail", "retreat", 1)
    update_row(campaign_fixture, conflict_driver.beast, name="Thawl")
    conflict_driver.start()
    gm.post(order_url)
    assert campaign_fixture.load_game().first(Combatant, threat=conflict_driver.beast).parting


def test_a_report_is_hidden_when_a_force_that_it_names_becomes_secret(
    campaign_fixture, gm, player, conflict_driver
):
    gm.post(conflict_driver.start().resolve().build_url("close"))
    assert player.get(conflict_driver.build_url("detail")).status_code == 200
    update_row(campaign_fixture, conflict_driver.beast, secret=True)
    assert player.get(conflict_driver.build_url("detail")).status_code == 404
    assert "Callerail" not in player.get(campaign_fixture.build_url("downtime:chronicle")).text
