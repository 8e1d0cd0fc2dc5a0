import pytest

from destiny_site import demo
from tests.archive.campaigns import attach_map_picture


@pytest.fixture
def demo_campaign(db):
    return attach_map_picture(demo.create_campaign())
