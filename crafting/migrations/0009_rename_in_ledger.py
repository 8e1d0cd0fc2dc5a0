from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from crafting.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("crafting", "0008_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, ["crafting.project"])]
