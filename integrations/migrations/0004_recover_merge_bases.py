from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from integrations.upgrades import (
    ACTOR_LINK,
    COMMUNITY,
    recover_merge_bases,
    relabel_actor_links,
    warn_of_published_information,
)


class Migration(migrations.Migration):
    replaces = [("exchange", "0004_recover_merge_bases")]

    dependencies = [
        ("campaigns", "0004_upgrade_ledger"),
        ("communities", "0001_initial"),
        ("integrations", "0003_actor_link_base"),
    ]

    operations = [
        UpgradeCampaigns(relabel_actor_links, []),
        UpgradeCampaigns(recover_merge_bases, [ACTOR_LINK]),
        UpgradeCampaigns(warn_of_published_information, [ACTOR_LINK, COMMUNITY, "campaigns.happening"]),
    ]
