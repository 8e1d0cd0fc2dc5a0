from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from downtime.event_upgrades import COMMUNITY, MODIFIER, RESIDENT, mark_trade_modifiers, record_rank_floors


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_upgrade_ledger"),
        ("communities", "0002_place_fates_and_references"),
        ("downtime", "0006_upgrade_tasks"),
    ]

    operations = [
        UpgradeCampaigns(mark_trade_modifiers, [MODIFIER]),
        UpgradeCampaigns(record_rank_floors, [COMMUNITY, MODIFIER, RESIDENT]),
    ]
