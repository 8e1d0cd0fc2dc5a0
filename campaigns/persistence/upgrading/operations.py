"""The migration operation that rewrites stored rows together with the ledger entries that describe them."""

import json
from collections.abc import Iterable
from secrets import token_urlsafe
from typing import Any

from django.apps.registry import Apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Upgrade, Values


class UpgradeCampaigns(migrations.RunPython):
    """Run `upgrade` on every campaign: on its rows of the models in `labels`, and on its whole ledger.

    Put it after the operations that add or rename fields, and before those that remove them. It needs a
    migration of its own, because Postgres cannot alter a table that has pending foreign key checks.
    """

    def __init__(self, upgrade: Upgrade, labels: Iterable[str]) -> None:
        self.upgrade, self.labels = upgrade, {"campaigns.world", *labels}
        super().__init__(self.upgrade_campaigns)

    def describe(self) -> str:
        return f"Upgrade stored campaigns with {self.upgrade.__name__}"

    def upgrade_campaigns(self, apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
        for campaign in list(apps.get_model("campaigns.campaign").objects.all()):
            self._upgrade_campaign(apps, campaign)

    def _upgrade_campaign(self, apps: Apps, campaign: Any) -> None:
        """Load `campaign` as JSON, run the upgrade on it, and write the differences back."""
        queries = {label: apps.get_model(label).objects.filter(campaign=campaign) for label in self.labels}
        entries = campaign.ledger.order_by("number")
        rows = {label: list(query.order_by("serial").values()) for label, query in queries.items()}
        text = json.dumps([rows, list(entries.values())], cls=DjangoJSONEncoder)
        old_rows, old_entries = json.loads(text)
        new_rows, new_entries = json.loads(text)
        stored = StoredCampaign(_LoadedTables(new_rows), new_entries, campaign.revision)
        self.upgrade(stored)
        for label, query in queries.items():
            _store_rows(query, campaign, old_rows[label], stored.rows.get(label, []))
            campaign.cache_versions[label] = token_urlsafe(6)
        for old, new in zip(old_entries, stored.ledger, strict=True):
            if updates := {name: new[name] for name in old if new[name] != old[name]}:
                entries.filter(pk=old["id"]).update(**updates)
        campaign.revision = stored.revision
        campaign.save(update_fields=["revision", "cache_versions"])


class _LoadedTables(dict[str, list[Values]]):
    def setdefault(self, label: str, default: Any = None) -> list[Values]:
        """Return the rows of `label`, or raise `LookupError` if that model was not loaded."""
        if label not in self:
            raise LookupError(f"Add {label!r} to the labels of UpgradeCampaigns.")
        return self[label]


def _store_rows(query: Any, campaign: Any, old_rows: list[Values], new_rows: list[Values]) -> None:
    """Delete, insert and update the rows of `query` so that `old_rows` become `new_rows`."""
    old_by_key = {row["id"]: row for row in old_rows}
    for key in old_by_key.keys() - {row["id"] for row in new_rows}:
        query.filter(pk=key).delete()
    for row in new_rows:
        if (old := old_by_key.get(row["id"])) is None:
            query.create(**row | {"campaign_id": campaign.pk})
        elif updates := {name: value for name, value in row.items() if value != old[name]}:
            query.filter(pk=row["id"]).update(**updates)
