import pytest

from tests.crafting.driver import CraftingDriver


@pytest.fixture
def crafting_driver(campaign_fixture, player):
    return CraftingDriver(campaign_fixture, player)
