"""The periodic maintenance task, and the heartbeat file of Celery beat."""

import logging
from typing import Any

from celery import shared_task
from celery.signals import after_task_publish, beat_init
from django.conf import settings

from archive.backups.services import create_daily_backup
from archive.deletion.services import purge_expired_campaigns
from campaigns.rules.exceptions import RuleViolationError

logger = logging.getLogger(__name__)


@shared_task
def run_maintenance() -> None:
    """Create today's backup if there is none, then purge the expired deleted campaigns."""
    try:
        create_daily_backup()
    except RuleViolationError as error:
        logger.error("The daily backup failed. %s", error)
    else:
        # Only after a backup, because a clock that is set ahead makes every deleted campaign due.
        purge_expired_campaigns()


@beat_init.connect
def start_beat_heartbeat(**details: Any) -> None:
    """Touch a file after each published task.

    Beat answers no pings, so its health check reads that file's age.
    """
    after_task_publish.connect(_touch_heartbeat_file)
    _touch_heartbeat_file()


def _touch_heartbeat_file(**details: Any) -> None:
    (settings.DATA_DIR / "beat.pulse").touch()
