import pytest

from characters.rules.types import Type
from communities.rules import growth
from communities.rules.contributions import Contributor, iter_contributions
from communities.rules.stats import Bonus, Line, Scope, Stat, build_stat_block
from communities.rules.structures import CommonplaceStructure, iter_infrastructure_bonuses


def get_stat_values(block):
    return tuple(
        total.value for total in (block.rank, block.health, block.infrastructure, block.damage, block.armor)
    )


def test_rank_three_is_nine_nine_and_three():
    block = build_stat_block(3, [])
    assert (get_stat_values(block), block.target_number) == ((3, 9, 9, 3, 0), 9)


def test_a_scoped_rank_moves_no_pool():
    scoped = [Bonus(Stat.RANK, 1, "", Scope.ATTACKS), Bonus(Stat.RANK, 3, "", Scope.DEFENCE)]
    block = build_stat_block(2, scoped)
    assert get_stat_values(block) == (2, 6, 6, 3, 3)
    assert [
        block.compute_scoped_rank(scope).value for scope in (Scope.ATTACKS, Scope.DEFENCE, Scope.DIPLOMACY)
    ] == [
        3,
        5,
        2,
    ]


def test_a_modifier_alone_leaves_a_pool_at_one_and_the_lines_add_up():
    health = build_stat_block(1, [Bonus(Stat.HEALTH, -7, "Leak")]).health
    assert health.value == sum(line.amount for line in health.lines) == 1


@pytest.mark.parametrize(("can_wither", "rank"), [(False, 1), (True, 0)])
def test_only_some_losses_wither(can_wither, rank):
    assert build_stat_block(1, [Bonus(Stat.RANK, -1, "", can_wither=can_wither)]).rank.value == rank


def test_secrets_merge_into_one_unnamed_line():
    block = build_stat_block(1, [Bonus(Stat.HEALTH, amount, "Spy", secret=True) for amount in (3, -1)])
    assert block.health.public_lines == (Line("3 × rank 1", 3), Line("Other", 2))


@pytest.mark.parametrize(
    ("structures", "total"),
    [
        ([CommonplaceStructure("Tower", 5)] * 3, 7),
        (
            [
                CommonplaceStructure("Tower", 5),
                CommonplaceStructure("Tower", 7),
                CommonplaceStructure("Wall", 6),
            ],
            14,
        ),
        ([CommonplaceStructure("Hall", 5, one_only=True)] * 2, 5),
        ([CommonplaceStructure("Hut", 4)], 0),
        ([CommonplaceStructure("Tower", 5), CommonplaceStructure("Tower", 8, secret=True)], 9),
    ],
)
def test_structures_of_one_kind_have_diminishing_returns(structures, total):
    assert sum(bonus.amount for bonus in iter_infrastructure_bonuses(structures)) == total


@pytest.mark.parametrize(
    ("kind", "expected", "scouting", "attacks"),
    [
        (Type.GLAIVE, (1, 3, 3, 2, 0), 1, 1),
        (Type.ARKUS, (1, 3, 3, 1, 0), 2, 1),
        (Type.DELVE, (1, 3, 3, 1, 0), 2, 1),
        (Type.JACK, (1, 6, 3, 1, 0), 1, 1),
        (Type.NANO, (1, 4, 4, 1, 0), 1, 1),
        (Type.WRIGHT, (1, 3, 6, 1, 0), 1, 1),
    ],
)
def test_each_type_adds_its_bonus_once(kind, expected, scouting, attacks):
    block = build_stat_block(1, iter_contributions([Contributor("A", kind), Contributor("B", kind)]))
    assert get_stat_values(block) == expected
    assert (
        block.compute_scoped_rank(Scope.SCOUTING).value,
        block.compute_scoped_rank(Scope.ATTACKS).value,
    ) == (scouting, attacks)


@pytest.mark.parametrize(("tier", "count"), [(2, 0), (3, 1)])
def test_from_tier_three_the_bonus_holds_while_away(tier, count):
    assert len(list(iter_contributions([Contributor("A", Type.GLAIVE, tier, present=False)]))) == count


@pytest.mark.parametrize(
    ("people", "rank"), [(20, 1), (199, 1), (200, 2), (1_000, 3), (5_000, 4), (900_000, 5)]
)
def test_population_suggests_a_rank(people, rank):
    assert growth.suggest_rank(people) == rank


@pytest.mark.parametrize(("pcs", "settlers"), [(3, 12), (6, 20), (0, 20)])
def test_settlers_needed(pcs, settlers):
    assert growth.compute_required_settlers(pcs) == settlers
