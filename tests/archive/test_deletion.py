from datetime import timedelta

from django.apps import apps
from django.utils import timezone

from archive.deletion import services
from campaigns.models import Campaign, Role
from campaigns.services import memberships
from destiny_site import demo
from tests.archive.campaigns import attach_map_picture


def set_deletion_age(campaign, days):
    Campaign.objects.filter(pk=campaign.pk).update(deleted_at=timezone.now() - timedelta(days=days))


def test_deleting_offers_the_export_shuts_everyone_out_and_can_be_reversed(
    campaign_fixture, gm, player, client
):
    campaign_fixture.create_community()
    before, home_url, shared_url = (
        campaign_fixture.read_rows(),
        campaign_fixture.build_url("campaigns:home"),
        campaign_fixture.campaign.shared_path,
    )

    def get_status_codes():
        return [
            gm.get(home_url).status_code,
            player.get(home_url).status_code,
            client.get(shared_url).status_code,
        ]

    assert (
        campaign_fixture.build_url("archive:export")
        in gm.get(campaign_fixture.build_url("archive:delete")).text
    )
    assert "Bring it back" in gm.post(campaign_fixture.build_url("archive:delete"), follow=True).text
    assert get_status_codes() == [404] * 3
    restore_url = f"/deleted/{campaign_fixture.campaign.pk}/restore/"
    assert "Bring it back" not in player.get("/").text
    assert player.post(restore_url).status_code == 404
    set_deletion_age(campaign_fixture.campaign, 29)
    services.purge_expired_campaigns()
    gm.post(restore_url)
    assert (get_status_codes(), campaign_fixture.read_rows()) == ([200] * 3, before)


def test_a_co_gm_cannot_delete(campaign_fixture, player):
    campaign_fixture.campaign.memberships.filter(role=Role.PLAYER).update(role=Role.CO_GM)
    assert "not a co-GM" in player.post(campaign_fixture.build_url("archive:delete"), follow=True).text
    assert campaign_fixture.campaign.deleted_at is None


def test_after_30_days_nothing_of_it_is_left(campaign_fixture):
    campaign_fixture.create_community()
    deleted_campaign, before = attach_map_picture(demo.create_campaign()), campaign_fixture.read_rows()
    set_deletion_age(deleted_campaign, 30)
    services.purge_expired_campaigns()
    campaign_models = [model for model in apps.get_models() if hasattr(model, "campaign_id")]
    assert not any(model.objects.filter(campaign=deleted_campaign.pk).exists() for model in campaign_models)
    assert (Campaign.objects.get(), campaign_fixture.read_rows()) == (campaign_fixture.campaign, before)


def test_namesakes_are_told_apart_in_the_list(campaign_fixture, gm):
    assert "<small>/c/" not in gm.get("/").text
    memberships.create_campaign("Test", campaign_fixture.gm.user)
    assert "<small>/c/test-2/</small>" in gm.get("/").text
