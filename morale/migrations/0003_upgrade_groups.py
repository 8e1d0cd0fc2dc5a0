from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from morale.upgrades import upgrade_groups


class Migration(migrations.Migration):
    dependencies = [("morale", "0002_groups_share_their_place"), ("campaigns", "0004_upgrade_ledger")]

    operations = [
        UpgradeCampaigns(
            upgrade_groups, ["campaigns.happening", "communities.community", "morale.group", "morale.person"]
        )
    ]
