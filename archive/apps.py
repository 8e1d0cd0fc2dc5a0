"""The app configuration, which registers panels, a menu item and the pre-migration backup."""

from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


class ArchiveConfig(AppConfig):
    name = "archive"

    def ready(self) -> None:
        from archive.backups.services import create_migration_backup
        from archive.deletion import panels as deletion_panels  # noqa: F401
        from archive.handouts import panels as handout_panels  # noqa: F401
        from campaigns.registry import SETTINGS_MENU, MenuItem

        SETTINGS_MENU.add(MenuItem("Export or delete", "download", "archive:export_or_delete"), order=90)
        # `pre_migrate` is sent once for each app with models, before any of them migrates.
        pre_migrate.connect(create_migration_backup, sender=apps.get_app_config("campaigns"))
