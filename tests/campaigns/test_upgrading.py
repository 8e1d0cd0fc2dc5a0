"""An upgrade rewrites a campaign's rows and its ledger alike, in a database and in a file."""

import json

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from campaigns.models import LedgerEntry
from campaigns.persistence import undo
from campaigns.persistence.upgrading.operations import UpgradeCampaigns
from campaigns.persistence.upgrading.stored_campaign import StoredCampaign
from communities.models import Community

LABEL = "communities.community"


@pytest.fixture(scope="module")
def historical_apps(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return MigrationExecutor(connection).loader.project_state().apps


def run_migration(historical_apps, upgrade):
    UpgradeCampaigns(upgrade, [LABEL]).upgrade_campaigns(historical_apps, None)


def set_population(campaign_fixture, population):
    with campaign_fixture.edit_and_commit() as game:
        game.first(Community).population = population
    return campaign_fixture.campaign.revision


def test_an_entry_is_undone_after_its_field_was_renamed(campaign_fixture, historical_apps):
    campaign_fixture.create_community(population=40)
    number = set_population(campaign_fixture, 50)
    for entry in LedgerEntry.objects.all():
        entry.changes = json.loads(json.dumps(entry.changes).replace('"population"', '"head_count"'))
        entry.save()
    run_migration(historical_apps, lambda stored: stored.rename_field(LABEL, "head_count", "population"))
    undo.undo_entry(campaign_fixture.load_game(), number)
    assert campaign_fixture.load_game().first(Community).population == 40


def test_reshaped_values_reach_rows_cached_tables_and_every_version_in_the_ledger(
    campaign_fixture, historical_apps
):
    def describe_size(row):
        return {"government": f"{row['name']} of {row['population']}"}

    campaign_fixture.create_community(population=40)
    numbers = [set_population(campaign_fixture, population) for population in (50, 60, 70)]
    undo.undo_entry(campaign_fixture.load_game(), numbers[2])
    campaign_fixture.load_game().all(Community)
    run_migration(historical_apps, lambda stored: stored.update_rows(LABEL, describe_size))
    assert campaign_fixture.load_game().first(Community).government == "Thawl of 60"
    undo.undo_entry(campaign_fixture.load_game(), numbers[0])
    assert campaign_fixture.load_game().first(Community).government == "Thawl of 40"
    undo.redo_entry(campaign_fixture.load_game(), numbers[2])
    assert campaign_fixture.load_game().first(Community).government == "Thawl of 70"
    undo.undo_entry(
        campaign_fixture.load_game(), undo.get_undoable_entries(campaign_fixture.load_game()).last().number
    )
    assert campaign_fixture.load_game().all(Community) == []


def test_a_model_that_the_operation_did_not_load_raises(campaign_fixture, historical_apps):
    with pytest.raises(LookupError, match=r"characters\.item"):
        run_migration(historical_apps, lambda stored: stored.get_rows("characters.item"))


def test_a_renamed_model_and_a_removed_field_leave_no_trace():
    change = {"model": "app.old", "id": "1", "before": None, "after": {"name": "A", "gone": 1}}
    stored = StoredCampaign({"app.old": [{"id": "1", "name": "A", "gone": 1}]}, [{"changes": [change]}], 1)
    stored.rename_model("app.old", "app.new")
    stored.remove_field("app.new", "gone")
    assert stored.rows == {"app.new": [{"id": "1", "name": "A"}]}
    assert change == {"model": "app.new", "id": "1", "before": None, "after": {"name": "A"}}


def test_no_migration_renames_or_removes_a_stored_field_without_upgrading_the_ledger(db):
    loader = MigrationExecutor(connection).loader
    row_names = {model._meta.label_lower for model in apps.get_models() if hasattr(model, "is_secret")}
    upgraded_labels, reshaped_labels = set(), set()
    for (app_label, _), migration in loader.disk_migrations.items():
        for operation in migration.operations:
            upgraded_labels |= getattr(operation, "labels", set())
            if type(operation).__name__ in {"RenameField", "RemoveField"}:
                reshaped_labels.add(f"{app_label}.{operation.model_name_lower}")
    assert reshaped_labels & row_names <= upgraded_labels
