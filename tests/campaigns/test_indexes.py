"""After any mutation, `Game.where` returns the same rows as a linear scan."""

from copy import copy
from itertools import product
from random import Random

import pytest

from communities.models import Community, Resident


@pytest.mark.parametrize("seed", range(5))
def test_where_follows_every_change(campaign_fixture, seed):
    random = Random(seed)
    for name in "AB":
        campaign_fixture.add(Resident(name="Stored", community_id=campaign_fixture.create_community(name).pk))
    game = campaign_fixture.load_game()
    towns, removed_rows = game.all(Community), []
    for _ in range(150):
        row, town, amount = random.choice(game.all(Resident)), random.choice(towns), random.randrange(2)
        match random.randrange(7):
            case 0:
                game.add(Resident(community=town, amount=amount))
            case 1:
                row.community = town
            case 2:
                row.community_id = town.pk
                assert row.community is town
            case 3:
                row.amount = amount
            case 4 if len(game.all(Resident)) > 1:
                game.remove(row)
                removed_rows.append(row)
            case 5:
                random.choice([copy(row), *removed_rows]).amount = amount
            case 6:
                game.add(row)
        rows = game.all(Resident)
        for town, amount in product(towns, range(2)):
            expected_rows = [row for row in rows if row.community is town]
            assert game.where(Resident, community=town) == expected_rows
            assert game.where(Resident, amount=amount, community_id=town.pk) == [
                row for row in expected_rows if row.amount == amount
            ]


def test_where_also_takes_a_property(campaign_fixture):
    town = campaign_fixture.create_community(secret=True)
    campaign_fixture.create_community("Open")
    assert campaign_fixture.load_game().where(Community, is_secret=True) == [town]
