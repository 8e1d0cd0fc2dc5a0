"""The Django project: settings, the server, root URLs, error handling and the demo."""

from destiny_site.celery import app as celery_app

__all__ = ["celery_app"]
