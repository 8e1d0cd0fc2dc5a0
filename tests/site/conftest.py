import pytest
from django.db import connection
from django.test.signals import template_rendered

from accounts.models import User
from campaigns.models import Campaign
from destiny_site import demo as demo_campaign
from tests.fixtures import create_client
from tests.site.crawl import crawl_pages, list_linked_urls, rollback_changes


class CrawledDemo:
    """The demo campaign, with the response of every page that its GM can reach."""

    def __init__(self):
        demo_campaign.issue_entry_paths()
        # Check deferred constraints once here, or Postgres would recheck the whole demo after every write.
        connection.check_constraints()
        self.campaign = Campaign.objects.get(slug=demo_campaign.SLUG)
        self.gm = User.objects.get(username=demo_campaign.GM_USERNAME)
        self.player = User.objects.get(username=demo_campaign.PLAYER_USERNAME)
        self.gm_pages = crawl_pages(create_client(self.gm), "/")
        self.gm_urls = list_linked_urls(self.gm_pages)

    def get_revision(self):
        return Campaign.objects.get(pk=self.campaign.pk).revision


@pytest.fixture(scope="module")
def module_demo(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), rollback_changes(), pytest.MonkeyPatch.context() as patch:
        # The test client would copy the context of every template, which these tests never read.
        patch.setattr(template_rendered, "send", lambda **details: [])
        yield CrawledDemo()


@pytest.fixture
def demo(module_demo, db):
    """The crawled demo, created once per module."""
    return module_demo
