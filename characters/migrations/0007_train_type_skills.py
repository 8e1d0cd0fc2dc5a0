from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from characters.upgrades import train_type_skills


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_upgrade_ledger"),
        ("characters", "0006_armor_weight_and_step_receipts"),
    ]

    operations = [
        UpgradeCampaigns(
            train_type_skills, ["campaigns.happening", "characters.character", "characters.skill"]
        ),
    ]
