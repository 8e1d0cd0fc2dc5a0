from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from integrations.upgrades import relabel_actor_links


class Migration(migrations.Migration):
    dependencies = [("integrations", "0006_rename_tables")]

    operations = [UpgradeCampaigns(relabel_actor_links, [])]
