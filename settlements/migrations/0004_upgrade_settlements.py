from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from settlements.upgrades import upgrade_settlements


class Migration(migrations.Migration):
    dependencies = [("settlements", "0003_places_and_visit_logs"), ("campaigns", "0004_upgrade_ledger")]

    operations = [
        UpgradeCampaigns(
            upgrade_settlements,
            [
                "communities.community",
                "settlements.location",
                "settlements.moment",
                "settlements.party",
                "settlements.settlement",
                "settlements.trouble",
            ],
        )
    ]
