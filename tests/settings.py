"""The site's settings, with a temporary data directory."""

import atexit
import os
import shutil
import tempfile

os.environ["ALDEIA_DATA_DIR"] = tempfile.mkdtemp(prefix="aldeia-tests-")
atexit.register(shutil.rmtree, os.environ["ALDEIA_DATA_DIR"], ignore_errors=True)

from destiny_site.settings import *  # noqa: E402, F403
from destiny_site.settings import CACHES, DATA_DIR, DATABASES, STATIC_ROOT, STORAGES  # noqa: E402

STATIC_ROOT.mkdir()
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
# Tests that run side by side would use up each other's rate limits in Redis.
CACHES["default"]["BACKEND"] = CACHES["pages"]["BACKEND"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # The database is on disk so that threads contend for its lock as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
