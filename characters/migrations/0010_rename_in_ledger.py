from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from characters.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("characters", "0009_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, [])]
