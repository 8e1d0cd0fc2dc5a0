from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from campaigns.upgrades import conceal_lines_about_secrets, convert_ledger_to_reverts


def set_authors(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Entries named their actor only by username."""
    for member in apps.get_model("campaigns.membership").objects.select_related("campaign", "user"):
        member.campaign.ledger.filter(actor=member.user.username).update(author=member)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_reverts")]

    operations = [
        UpgradeCampaigns(convert_ledger_to_reverts, []),
        UpgradeCampaigns(conceal_lines_about_secrets, ["campaigns.happening"]),
        migrations.RunPython(set_authors),
    ]
