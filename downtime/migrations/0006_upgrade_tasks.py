from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from downtime import upgrades


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_upgrade_ledger"),
        ("characters", "0003_history_subjects"),
        ("crafting", "0006_remove_plan_names"),
        ("downtime", "0005_task_blocked_reason"),
    ]

    operations = [
        UpgradeCampaigns(upgrades.add_character_subjects, [upgrades.CHARACTER, upgrades.HAPPENING]),
        UpgradeCampaigns(upgrades.replace_plan_names_with_keys, [upgrades.TASK, "crafting.plan"]),
        UpgradeCampaigns(
            upgrades.add_missing_upkeep_tasks,
            [upgrades.TASK, upgrades.BOND, upgrades.CHARACTER, upgrades.HAPPENING],
        ),
        UpgradeCampaigns(upgrades.add_blocked_reasons, [upgrades.TASK]),
    ]
