from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from morale.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("morale", "0004_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, ["morale.group"])]
