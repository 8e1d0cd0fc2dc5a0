from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from minimal_d6.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("minimal_d6", "0004_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, ["minimal_d6.enemy", "minimal_d6.sheet"])]
