from django.db import migrations

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from crafting.upgrades import link_rows_by_key, merge_duplicate_vehicles

SHARED_LABELS = ["characters.item", "communities.structure", "crafting.damageditem", "crafting.project"]


class Migration(migrations.Migration):
    dependencies = [("crafting", "0004_plan_keys")]

    operations = [
        UpgradeCampaigns(
            merge_duplicate_vehicles,
            [*SHARED_LABELS, "campaigns.happening", "communities.community", "crafting.vehicle"],
        ),
        UpgradeCampaigns(
            link_rows_by_key,
            [*SHARED_LABELS, "characters.character", "characters.knownplan", "crafting.plan"],
        ),
    ]
