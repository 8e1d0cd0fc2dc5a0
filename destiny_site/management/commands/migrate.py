"""Django's `migrate`, with a fast path for an empty database."""

from typing import Any

from django.core.management.commands import migrate
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState

# Each of these asks for something other than applying every migration.
PARTIAL_RUN_OPTIONS = ("app_label", "check_unapplied", "fake", "plan", "prune")


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        if not any(map(options.get, PARTIAL_RUN_OPTIONS)) and not connection.introspection.table_names():
            executor = MigrationExecutor(connection)
            if not executor.loader.detect_conflicts():
                create_final_schema(executor, options["verbosity"])
                if options["verbosity"]:
                    self.stdout.write("Created the tables of a new database.")
                return
        super().handle(*args, **options)


def create_final_schema(executor: MigrationExecutor, verbosity: int) -> None:
    """Create the tables that the last migrations describe and record every migration, in one transaction.

    No migration's operations run, so none may be needed to put rows into an empty database.
    """
    connection, loader = executor.connection, executor.loader
    plan = executor.migration_plan(loader.graph.leaf_nodes())
    final_apps = loader.project_state().apps
    emit_pre_migrate_signal(verbosity, False, connection.alias, apps=ProjectState().apps, plan=plan)
    with connection.schema_editor(atomic=True) as editor:
        editor.create_model(executor.recorder.Migration)
        for model in final_apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for migration, _ in plan:
            executor.record_migration(migration.app_label, migration.name)
    emit_post_migrate_signal(verbosity, False, connection.alias, apps=final_apps, plan=plan)
