from collections import Counter
from itertools import product

import pytest

from campaigns.rules.dice_input import SubmittedDice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import get_default_rule_value
from settlements.rules import house_rules, professions, sizes, trouble, visit
from settlements.rules.generation import (
    SettlementPart,
    SettlementSpec,
    get_unlocked_parts,
    reroll_parts,
    roll_district_capacity,
)
from settlements.rules.roll_tables import RollTable, draw_unused_entry, split_headline
from settlements.rules.sizes import Size
from settlements.rules.starter import STARTER_ENTRIES
from settlements.rules.trouble import SettlementStanding, Track
from settlements.rules.visit import Pace, TensionChange, VisitTime

VENTURES = ["mill", "mine", "market", "mint"]


@pytest.mark.parametrize(
    ("face", "size", "tier", "dice", "populations"),
    [
        (1, "outpost", 0, [10, 10], range(1, 20)),
        (2, "thorp", 1, [4], [20, 30, 40, 50]),
        (3, "hamlet", 1, [6], [50, 60, 70, 80, 90, 100]),
        (4, "village", 2, [5], [100, 200, 300, 400, 500]),
        (5, "townlet", 2, [6], [500, 600, 700, 800, 900, 1000]),
        (6, "town", 3, [5], [1000, 2000, 3000, 4000, 5000]),
    ],
)
def test_each_size_has_its_tier_districts_and_populations(face, size, tier, dice, populations):
    throws = product(*(range(1, sides + 1) for sides in dice))
    rolled = [
        reroll_parts(
            SettlementSpec(),
            [SettlementPart.SIZE, SettlementPart.POPULATION],
            VENTURES,
            SubmittedDice(face, *throw, *[1] * tier),
        )
        for throw in throws
    ]
    assert {spec.size for spec in rolled} == {size}
    assert {spec.population for spec in rolled} == set(populations)
    assert {len(set(spec.ventures)) for spec in rolled} == {tier}
    assert sizes.compute_starting_tier(Size(size), 0) == tier


def test_leadership_and_look_follow_their_d12s():
    rolled = [
        reroll_parts(
            SettlementSpec(), [SettlementPart.LEADERSHIP, SettlementPart.LOOK], VENTURES, SubmittedDice(n, n)
        )
        for n in range(1, 13)
    ]
    assert [f"{spec.leadership}/{spec.look}" for spec in rolled] == [
        "Lawless/Ancient", "Ineffectual/Dismal", "Tolerant/Idyllic", "Fair/Makeshift", "Judicial/Modest",
        "Repressed/Ordinary", "Strict/Ramshackle", "Religious/Fortified", "Corrupt/Rustic",
        "Protective/Colorful", "Oppressive/Under Attack", "Benevolent/Destroyed",
    ]  # fmt: skip


def test_wealth_for_every_throw_of_2d6():
    by_total = dict(zip(range(2, 13), [-2, -1, -1, 0, 0, 0, 0, 0, 1, 1, 2], strict=True))
    for first, second in product(range(1, 7), repeat=2):
        assert sizes.roll_wealth(SubmittedDice(first, second)) == by_total[first + second]


@pytest.mark.parametrize(
    ("size", "wealth", "name"),
    [
        (Size.OUTPOST, -2, "Abandoned"),
        (Size.OUTPOST, -1, "Abandoned"),
        (Size.THORP, -1, "Tier 0"),
        (Size.VILLAGE, 1, "Tier III"),
        (Size.TOWN, 2, "Tier V"),
    ],
)
def test_wealth_moves_the_starting_tier(size, wealth, name):
    assert sizes.format_tier(sizes.compute_starting_tier(size, wealth)) == name


@pytest.mark.parametrize(
    ("population", "size"),
    [(0, "outpost"), (19, "outpost"), (20, "thorp"), (51, "hamlet"), (500, "village"), (9000, "town")],
)
def test_size_for_a_known_population(population, size):
    assert sizes.get_size_for_population(population) == size


def test_the_39_professions_and_their_tiers():
    listing = (
        "Artist 2 Baker 2 Carpenter 2 Chandler 2 Clerk 3 Engineer 4 Finesmith 2 Fisherman 3 Games 3 "
        "Glassmaker 3 Harper 3 Herbalist 2 Jeweler 2 Laborer 2 Leathercrafter 1 Legal 3 Luxury 4 Mason 2 "
        "Mercenary 3 Merchant 2 Metalsmith 2 Miller 2 Miner 3 Ostler 2 Physician 2 Pilot 3 Potter 3 "
        "Religious 2 Sailor 3 Scholar 2 Servant 2 Shipwright 3 Tailor 1 Tanner 3 Tavern 2 Teamster 3 "
        "Timber 2 Weaponsmith 2 Weaver 2"
    )
    words = listing.split()
    assert dict(zip(words[::2], map(int, words[1::2]), strict=True)) == professions.MIN_TIER_BY_PROFESSION
    assert [len(professions.list_available_professions(tier)) for tier in range(-1, 6)] == [
        0,
        0,
        2,
        23,
        37,
        39,
        39,
    ]


def test_a_reroll_leaves_the_other_parts_alone():
    village = SettlementSpec("Thawl", Size.VILLAGE, 300, 1, "Fair", "Rustic", ("mill", "mine"))
    assert reroll_parts(village, [SettlementPart.LOOK], VENTURES, SubmittedDice(1)) == SettlementSpec(
        "Thawl", Size.VILLAGE, 300, 1, "Fair", "Ancient", ("mill", "mine")
    )


def test_a_new_size_brings_its_own_population_and_keeps_the_districts_that_fit():
    village = SettlementSpec(size=Size.VILLAGE, population=300, ventures=("mill", "mine"))
    town = reroll_parts(village, [SettlementPart.SIZE], VENTURES, SubmittedDice(6, 2, 1))
    thorp = reroll_parts(village, [SettlementPart.SIZE], VENTURES, SubmittedDice(2, 2))
    assert (town.population, town.ventures) == (2000, ("mill", "mine", "market"))
    assert (thorp.population, thorp.ventures) == (30, ("mill",))


@pytest.mark.parametrize("part", [SettlementPart.POPULATION, SettlementPart.DISTRICTS])
def test_locking_what_depends_on_size_holds_the_size(part):
    assert set(SettlementPart) - get_unlocked_parts([part]) == {part, SettlementPart.SIZE}


def test_a_district_holds_three_to_six_locations():
    assert [roll_district_capacity(get_default_rule_value, SubmittedDice(face)) for face in range(1, 5)] == [
        3,
        4,
        5,
        6,
    ]
    with pytest.raises(RuleViolationError, match="fewest locations, 7, is above the most, 6"):
        house_rules.validate_location_range(
            lambda rule: 7 if rule is house_rules.MIN_LOCATIONS else rule.default
        )


@pytest.mark.parametrize("campaign_fixture", RollTable)
def test_every_starter_table_has_twenty_different_entries_with_headlines(campaign_fixture):
    parts = [split_headline(entry) for entry in STARTER_ENTRIES[campaign_fixture]]
    assert len({headline for headline, _ in parts}) >= 20
    assert all(rest.endswith(".") and headline not in rest for headline, rest in parts)


def test_a_draw_repeats_itself_only_when_the_table_is_used_up():
    assert draw_unused_entry(["a", "b"], SubmittedDice(1), used_entries=["a"]) == "b"
    assert draw_unused_entry(["a", "b"], SubmittedDice(1), used_entries=["a", "b"]) == "a"


@pytest.mark.parametrize(
    ("entry", "parts"),
    [
        ("Fog: It is thick: very.", ("Fog", "It is thick: very.")),
        ("Fog", ("Fog", "")),
        ("x" * 70, ("x" * 60, "x" * 70)),
        ("grey " * 14 + "fog", (" ".join(["grey"] * 12), "grey " * 14 + "fog")),
    ],
)
def test_an_entry_always_has_a_short_headline(entry, parts):
    assert split_headline(entry) == parts


def test_track_lengths():
    assert [trouble.get_track_length(tier, get_default_rule_value) for tier in range(6)] == [
        4,
        4,
        5,
        10,
        20,
        40,
    ]


@pytest.mark.parametrize(
    ("before", "after", "threat"),
    [
        (SettlementStanding(2), SettlementStanding(2, unstable=True), "becomes unstable"),
        (SettlementStanding(2, unstable=True), SettlementStanding(1, unstable=True), "falls to Tier I"),
        (SettlementStanding(0, unstable=True), SettlementStanding(-1, unstable=True), "is abandoned"),
    ],
)
def test_a_full_track(before, after, threat):
    assert (before.apply_full_track(), before.format_full_track_effect()) == (after, threat)


def test_help_cancels_the_next_mark_that_time_brings_but_not_an_impediment():
    assert trouble.advance_track(Track(2)) == Track(3)
    assert trouble.advance_track(Track(2, helped=1)) == Track(2)
    assert trouble.add_mark(Track(2, helped=1)) == Track(3, helped=1)


@pytest.mark.parametrize(("monthly", "months"), [(0, None), (1, 5), (2, 3)])
def test_a_forecast_counts_the_help(monthly, months):
    def get_rule_value(rule):
        return monthly if rule.key == "trouble_monthly_marks" else rule.default

    forecasts = trouble.forecast_tracks(trouble.SettlementStanding(2), [Track(1, helped=1)], get_rule_value)
    assert forecasts == [trouble.TrackForecast(months, "becomes unstable")]


@pytest.mark.parametrize(
    ("status", "tier", "haven"), [(0, 0, True), (3, 2, True), (-1, 2, False), (3, -1, False)]
)
def test_haven(status, tier, haven):
    assert trouble.is_haven(status, tier) is haven


@pytest.mark.parametrize(
    ("pool", "pace", "haven", "expected"),
    [
        (0, Pace.TIME_CONSUMING, False, TensionChange(rolled=0, pool=1)),
        (4, Pace.TIME_CONSUMING, False, TensionChange(rolled=0, pool=5)),
        (5, Pace.TIME_CONSUMING, False, TensionChange(rolled=6, pool=0)),
        (5, Pace.TIME_CONSUMING, True, TensionChange(rolled=0, pool=5)),
        (0, Pace.RECKLESS, False, TensionChange(rolled=1, pool=0)),
        (3, Pace.RECKLESS, False, TensionChange(rolled=3, pool=3)),
        (3, Pace.RECKLESS, True, TensionChange(rolled=3, pool=3)),
    ],
)
def test_the_tension_pool(pool, pace, haven, expected):
    assert visit.compute_tension_change(pool, pace, haven=haven, pool_size=6) == expected


@pytest.mark.parametrize("dice", range(7))
def test_the_risk_shown_matches_every_throw_of_the_pool(dice):
    throws = Counter(visit.is_complication(list(faces)) for faces in product(range(1, 7), repeat=dice))
    assert TensionChange(dice, 0).risk == pytest.approx(throws[True] / 6**dice)


def test_every_location_roll():
    feature = [("feature", table) for table in ["sight", "sight", "venture", "venture", "venture", "npc"]]
    danger = [("danger", table) for table in ["shift", "shift", "shift", "trouble", "trouble", "encounter"]]
    chance = [("opportunity", table) for table in ["faction"] * 3 + ["prompt", "prompt", "treasure"]]
    rolled = [visit.roll_location(SubmittedDice(*faces)) for faces in product(range(1, 7), repeat=2)]
    assert rolled == feature * 2 + danger * 2 + chance * 2


def test_every_complication():
    assert [visit.roll_complication(SubmittedDice(face)) for face in range(1, 13)] == [
        "exhaustion", "environment", "environment", "expiration", "expiration", "expiration",
        "setback", "setback", "setback", "sign", "sign", "advantage",
    ]  # fmt: skip


def test_four_watches_make_a_day():
    assert VisitTime(7, 2).advance_watch(4) == VisitTime(7, 3)
    assert VisitTime(7, 3).advance_watch(4) == VisitTime(8, 0)
