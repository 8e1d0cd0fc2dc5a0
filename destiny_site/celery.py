"""The Celery application."""

import logging
import os
from typing import Any

from celery import Celery
from celery.signals import after_setup_logger, after_setup_task_logger, task_prerun

from campaigns.log_context import current_campaign_slug
from destiny_site.log_format import LogFormatter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "destiny_site.settings")

app = Celery("aldeia")
# Make it the default in every thread, not only the importing one.
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@after_setup_logger.connect
@after_setup_task_logger.connect
def set_log_formatter(logger: logging.Logger, **details: Any) -> None:
    """Apply the site's format to the handlers that a standalone worker or beat installs."""
    for handler in logger.handlers:
        handler.setFormatter(LogFormatter())


@task_prerun.connect
def clear_log_context(**details: Any) -> None:
    """Reset the campaign that log lines name, before each Celery task."""
    current_campaign_slug.set(None)
