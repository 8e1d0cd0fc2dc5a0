from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from communities.upgrades import mark_administrators


class Migration(migrations.Migration):
    dependencies = [("communities", "0003_name_common_stock"), ("campaigns", "0004_upgrade_ledger")]

    operations = [UpgradeCampaigns(mark_administrators, ["communities.community", "communities.resident"])]
