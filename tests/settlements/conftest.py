import pytest

from settlements.models import SETTLEMENTS, District, Settlement, Trouble
from tests.fixtures import CampaignFixture


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=[SETTLEMENTS])


@pytest.fixture
def with_destiny(campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        game.world.rule_sets = ["destiny", SETTLEMENTS]


@pytest.fixture
def village(campaign_fixture):
    return campaign_fixture.add(Settlement(name="Quillford", population=300, size="village", tier=2))


@pytest.fixture
def district(campaign_fixture, village):
    return campaign_fixture.add(
        District(settlement_id=village.pk, text="The Ribs: Carvers live here.", capacity=3)
    )


@pytest.fixture
def trouble(campaign_fixture, village):
    return campaign_fixture.add(Trouble(settlement_id=village.pk, text="Glass lung: A cough is going round."))
