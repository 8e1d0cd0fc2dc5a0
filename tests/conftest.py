"""Fixtures for every test: one campaign, and clients for its GM, its player and a non-member."""

import shutil

import pytest
from django.core.cache import caches
from hypothesis import HealthCheck, settings

from tests.fixtures import CampaignFixture, create_client, get_or_create_user
from tests.server import ServerProcess

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def clear_caches():
    for cache in caches.all():
        cache.clear()


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture()


@pytest.fixture
def game(campaign_fixture):
    """The campaign's locked game with GM visibility. Nothing is stored until `ledger.commit_changes`."""
    return campaign_fixture.load_game()


@pytest.fixture
def gm(campaign_fixture):
    return create_client(campaign_fixture.gm.user)


@pytest.fixture
def player(campaign_fixture):
    return create_client(campaign_fixture.player.user)


@pytest.fixture
def outsider(db):
    return create_client(get_or_create_user("outsider"))


@pytest.fixture(scope="session")
def demo_data(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("demo"), "--demo") as site:
        return site.data


@pytest.fixture
def demo_copy(demo_data, tmp_path):
    """A data directory that contains the demo campaign, for a real server."""
    return shutil.copytree(demo_data, tmp_path / "demo")
