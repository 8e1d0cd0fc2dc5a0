import pytest

from communities.services.stats import compute_stat_block
from conflicts.models import OwnDisaster, OwnTrait, Threat
from conflicts.rules.battle import Battle
from conflicts.rules.fight import Fight
from conflicts.services import hordes
from tests.fixtures import submit_form


def get_force_stats(campaign_fixture, name="It"):
    """Return the rank, health, first-exchange damage and Armor of the threat called `name`."""
    game = campaign_fixture.load_game()
    [fighter] = Fight(
        Battle((hordes.build_threat_force(game, game.first(Threat, name=name)),))
    ).fighters.values()
    return fighter.rank, fighter.full_health, fighter.compute_damage(1), fighter.armor


def submit_threat_form(gm, campaign_fixture, shape, **form_data):
    return submit_form(
        gm, campaign_fixture.build_url("conflicts:build", shape), **{"name": "It", **form_data}
    )


@pytest.mark.parametrize(
    ("shape", "form_data", "expected"),
    [
        ("horde", {"level": 4}, (4, 12, 4, 0)),
        ("horde", {"level": 3, "count": 200, "traits": ["sathosh"]}, (4, 12, 4, 0)),
        ("horde", {"level": 3, "traits": ["murden"]}, (3, 9, 6, 0)),
        ("horde", {"level": 2, "count": 1000}, (3, 9, 3, 0)),
        ("horde", {"level": 2, "armor": 1, "traits": ["defensive"]}, (2, 6, 2, 2)),
        ("beast", {"level": 10}, (7, 21, 7, 0)),
        ("war_vehicle", {"level": 10, "lesser": "on", "health": 30}, (6, 30, 6, 0)),
        ("great_act", {"level": 6}, (3, 0, 3, 0)),
        ("disaster", {"level": 4, "disaster": "tsunami"}, (4, 0, 4, 0)),
    ],
)
def test_the_builder_works_out_the_stats(campaign_fixture, gm, shape, form_data, expected):
    submit_threat_form(gm, campaign_fixture, shape, **form_data)
    assert get_force_stats(campaign_fixture) == expected
    assert campaign_fixture.load_game().first(Threat).secret


@pytest.mark.parametrize(
    ("shape", "form_data", "reason"),
    [
        ("beast", {"level": 5}, "level 6 or more, and this is level 5"),
        ("great_act", {"level": 3}, "4 or more, and this is 3"),
        ("horde", {"count": 5}, "5 creatures cannot make a horde"),
        ("horde", {"traits": ["burrowing"]}, "burrowing is not one of the available choices"),
    ],
)
def test_the_builder_refuses_with_the_reason(campaign_fixture, gm, shape, form_data, reason):
    assert reason in submit_threat_form(gm, campaign_fixture, shape, **form_data).text
    assert not campaign_fixture.load_game().all(Threat)


def test_the_builder_previews_without_saving(campaign_fixture, gm):
    form_data = {"level": 2, "count": 2500, "armor": 0}
    preview = gm.post(campaign_fixture.build_url("conflicts:preview", "horde"), form_data).text
    assert "Rank 3" in preview
    assert "2 special units" in preview
    assert not campaign_fixture.load_game().all(Threat)


def test_an_army_splits_off_one_unit_a_thousand(campaign_fixture, gm):
    army = campaign_fixture.add(Threat(name="Margr", level=2, count=1999))
    url = campaign_fixture.build_url("conflicts:split_off", army)
    submit_form(gm, url, name="Reavers", tactic="marauding")
    assert (
        get_force_stats(campaign_fixture, "Margr")[0],
        get_force_stats(campaign_fixture, "Reavers")[0],
    ) == (3, 2)
    assert "can field 1 special unit" in submit_form(gm, url, name="More", tactic="fast").text
    assert (
        "army of 1,000 or more"
        in submit_form(gm, campaign_fixture.build_url("conflicts:threat", army), count=900).text
    )


def test_the_gms_own_trait(campaign_fixture, gm):
    submit_form(
        gm,
        campaign_fixture.build_url("conflicts:new_own", "traits"),
        name="Chitin",
        armor=2,
        opening_damage=1,
    )
    trait = campaign_fixture.load_game().first(OwnTrait)
    submit_threat_form(gm, campaign_fixture, "horde", traits=[trait.key, "defensive"])
    assert get_force_stats(campaign_fixture) == (2, 6, 3, 3)
    gm.post(campaign_fixture.build_url("conflicts:own", "traits", trait), {"remove": ""})
    assert campaign_fixture.reload_row(trait)


def test_the_gms_own_disaster_and_a_changed_house_figure(campaign_fixture, gm, conflict_driver):
    rain = campaign_fixture.add(OwnDisaster(name="Glass rain", aims="health", health_factor=2))
    submit_form(gm, campaign_fixture.build_url("campaigns:house_rules", "disasters"), fire_infrastructure=3)
    conflict_driver.join(Threat(name="Rain", form="disaster", level=1, disaster=rain.key))
    conflict_driver.join(Threat(name="Fire", form="disaster", level=2, disaster="fire"))
    assert conflict_driver.start().resolve().pool_losses[:2] == (1 + 2 + 1, 2 + 3)


def test_a_leader_takes_their_bonus_from_the_town_to_the_horde(campaign_fixture, player):
    town = campaign_fixture.create_community(base_rank=2)
    glaive = campaign_fixture.create_character(type="glaive")
    horde = campaign_fixture.add(Threat(name="It", allied=True))

    def get_damage():
        game = campaign_fixture.load_game()
        return compute_stat_block(game, game.get(type(town), town.pk)).damage.value, get_force_stats(
            campaign_fixture
        )[2]

    assert get_damage() == (3, 2)
    player.post(campaign_fixture.build_url("conflicts:lead", glaive, horde))
    assert get_damage() == (2, 3)
    player.post(campaign_fixture.build_url("conflicts:leave", glaive))
    assert get_damage() == (3, 2)


def test_an_enemy_cannot_be_led(campaign_fixture, player):
    player.post(
        campaign_fixture.build_url(
            "conflicts:lead", campaign_fixture.create_character(), campaign_fixture.add(Threat(name="It"))
        )
    )
    assert get_force_stats(campaign_fixture)[2] == 2


def test_a_lasting_modifier(campaign_fixture, gm):
    horde = campaign_fixture.add(Threat(name="It"))
    submit_form(
        gm,
        campaign_fixture.build_url("conflicts:new_threat_modifier", horde),
        label="A banner",
        stat="rank",
        amount=1,
    )
    submit_form(
        gm,
        campaign_fixture.build_url("conflicts:new_threat_modifier", horde),
        label="Shields",
        stat="rank",
        scope="defence",
        amount=2,
    )
    assert get_force_stats(campaign_fixture) == (3, 9, 3, 2)


def test_a_scattered_horde_fights_again_only_once_regrouped(campaign_fixture, gm, conflict_driver):
    conflict_driver.join(Threat(name="Heroes", level=9), side=1)
    gm.post(conflict_driver.start().resolve().build_url("close"))
    assert (
        "Callerail"
        not in gm.get(campaign_fixture.build_url("conflicts:new")).text.split("<main")[1].split("</main")[0]
    )
    gm.post(campaign_fixture.build_url("conflicts:regroup", conflict_driver.beast))
    assert (campaign_fixture.reload_row(conflict_driver.beast).scattered, conflict_driver.pool_losses[2]) == (
        False,
        0,
    )


def test_a_scattered_army_regroups_with_less_than_half(campaign_fixture, gm):
    army = campaign_fixture.add(Threat(name="Margr", level=2, count=2_000, scattered=True))
    unit = campaign_fixture.add(Threat(name="Diggers", army_id=army.pk))
    gm.post(campaign_fixture.build_url("conflicts:regroup", army))
    assert (campaign_fixture.reload_row(army).count, campaign_fixture.reload_row(army).base_rank) == (999, 2)
    assert campaign_fixture.reload_row(unit).army is None


def test_a_horde_that_was_only_hurt_regroups_whole(campaign_fixture, gm):
    horde = campaign_fixture.add(Threat(name="Margr", health_lost=5))
    gm.post(campaign_fixture.build_url("conflicts:regroup", horde))
    assert (campaign_fixture.reload_row(horde).count, campaign_fixture.reload_row(horde).health_lost) == (
        100,
        0,
    )


def test_too_few_survivors_make_no_horde(campaign_fixture, gm):
    horde = campaign_fixture.add(Threat(name="Raiders", count=40, scattered=True))
    assert (
        "At most 19 of the 40"
        in gm.post(campaign_fixture.build_url("conflicts:regroup", horde), follow=True).text
    )
    assert campaign_fixture.reload_row(horde).scattered


def test_a_horde_recovers_one_a_day_unless_it_is_scattered(game):
    states = [{"health_lost": 0}, {"health_lost": 3}, {"health_lost": 3, "scattered": True}]
    forces = [game.add(Threat(name=f"Horde {number}", **state)) for number, state in enumerate(states)]
    hordes.apply_daily_recovery(game)
    assert [force.health_lost for force in forces] == [0, 2, 3]


@pytest.mark.parametrize(("armor", "count"), [(9, 100), (0, 49)])
def test_a_sacrificial_horde_that_ran_its_course_cannot_regroup(
    campaign_fixture, gm, conflict_driver, armor, count
):
    # Rank 3 with 4 health: it lasts three exchanges, unless Thawl's 2 damage gets through twice.
    zealots = Threat(name="Zealots", level=1, traits=["sacrificial"], health=4, damage=0, armor=armor)
    submit_form(
        gm, conflict_driver.build_combatant_url("Thawl", "orders"), target=conflict_driver.join(zealots).pk
    )
    conflict_driver.start().resolve(3)
    page = gm.post(campaign_fixture.build_url("conflicts:regroup", zealots), follow=True)
    assert (campaign_fixture.reload_row(zealots).count, "nobody to regroup" in page.text) == (
        count,
        count == 100,
    )
