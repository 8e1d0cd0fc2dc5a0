from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from downtime.upgrades import rename_stored_names


class Migration(migrations.Migration):
    dependencies = [("downtime", "0008_rename_stored_names")]

    operations = [UpgradeCampaigns(rename_stored_names, ["downtime.bond", "downtime.event", "downtime.task"])]
