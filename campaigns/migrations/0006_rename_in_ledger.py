from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from campaigns.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, [])]
