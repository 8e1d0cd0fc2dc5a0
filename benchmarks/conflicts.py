"""A forecast with its search for winning changes for 6 forces, and the conflict pages."""

from random import Random
from timeit import timeit

from campaigns.rules.house_rules import get_default_rule_value
from communities.models import Community
from conflicts.models import ALLIES, ENEMIES, Conflict, Threat
from conflicts.rules.forecast import forecast_battle
from conflicts.rules.traits import TRAITS
from conflicts.rules.winning_changes import find_winning_changes
from conflicts.services import commands
from tests.conflicts.factories import build_battle, build_horde_spec, build_town_spec
from tests.fixtures import CampaignFixture

HELPER_COUNT, BATTLE_COUNT, MAX_FORECAST_COST = 6, 300, 100


def forecast_with_winning_changes(fight):
    """Forecast `fight`, and return the changes with which its first force would win."""
    return find_winning_changes(
        forecast_battle(fight), fight.forces[0], get_default_rule_value, helper_count=HELPER_COUNT
    )


def build_random_battle(rng):
    hordes = [
        build_horde_spec(rng.randint(1, 8), *rng.sample(list(TRAITS), rng.randint(0, 2)), name=str(number))
        | {"side": "town" if number < 1 else "foe", "spread": rng.random() < 0.5}
        for number in range(5)
    ]
    return build_battle(build_town_spec(rng.randint(3, 10), armor=rng.randint(0, 4)), *hordes)


def run_benchmark(runner):
    allies = [build_town_spec(5), build_horde_spec(2, name="Riders", side="town")]
    siege = build_battle(*allies, *(build_horde_spec(3, name=str(number)) for number in range(4)))
    assert forecast_with_winning_changes(siege)
    runner.measure_action(
        "Forecast and rescues: a siege of 6 forces",
        lambda: forecast_with_winning_changes(siege),
        limit=MAX_FORECAST_COST,
    )

    # In a long battle, every simulation in the search is slow.
    long_battle = build_battle(
        build_town_spec(10, armor=4),
        *(build_horde_spec(5, name=str(number), armor=9, health=40) for number in range(5)),
    )
    runner.measure_action(
        "The same: a long, armored grind",
        lambda: forecast_with_winning_changes(long_battle),
        limit=MAX_FORECAST_COST,
    )
    stalemate = build_battle(
        build_town_spec(2, armor=9), *(build_horde_spec(2, name=str(number), armor=6) for number in range(5))
    )
    runner.measure_action(
        "The same: a stalemate", lambda: forecast_with_winning_changes(stalemate), limit=MAX_FORECAST_COST
    )

    rng = Random(1)
    slowest_battle = max(
        (build_random_battle(rng) for _ in range(BATTLE_COUNT)),
        key=lambda fight: timeit(lambda: forecast_with_winning_changes(fight), number=1),
    )
    runner.measure_action(
        f"The same: the slowest of {BATTLE_COUNT} random battles",
        lambda: forecast_with_winning_changes(slowest_battle),
        limit=MAX_FORECAST_COST,
    )

    campaign_fixture = CampaignFixture("Besieged")
    url = campaign_fixture.build_url("conflicts:detail", create_siege(campaign_fixture))
    runner.measure_page("The GM's battle page: 6 forces and 6 PCs", url, username="gm")
    runner.measure_page("The demo's bestiary", "/c/demo/conflicts/bestiary/")


def create_siege(campaign_fixture):
    """Add six PCs and a conflict of six forces, resolve its first exchange, and return it."""
    for number in range(HELPER_COUNT):
        campaign_fixture.create_character(f"PC {number}", type="arkus")
    with campaign_fixture.edit_and_commit() as game:
        conflict = commands.create_conflict(
            game, Conflict(name="Siege"), [game.add(Community(name="Town", base_rank=5))], []
        )
        for number in range(5):
            threat = game.add(Threat(name=f"Horde {number}", level=3 if number else 2))
            commands.add_combatant(game, conflict, threat, ENEMIES if number else ALLIES)
        commands.start_conflict(game, conflict, openly=True)
        commands.resolve_exchange(game, conflict, 1)
    return conflict
