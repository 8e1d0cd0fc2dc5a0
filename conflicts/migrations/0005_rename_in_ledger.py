from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from conflicts.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("conflicts", "0004_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, ["conflicts.exchange", "conflicts.report"])]
