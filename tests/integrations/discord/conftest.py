import pytest

from integrations.models import Webhook
from tests.integrations.discord import fake_server
from tests.integrations.discord.fake_server import WEBHOOK_ID, WEBHOOK_TOKEN


@pytest.fixture(autouse=True)
def discord(settings):
    with fake_server.run_fake_discord_server() as server:
        settings.DISCORD_API = server.url
        yield server


@pytest.fixture
def webhook(campaign_fixture):
    campaign_fixture.create_community(base_rank=2)
    return Webhook.objects.create(campaign=campaign_fixture.campaign, number=WEBHOOK_ID, token=WEBHOOK_TOKEN)
