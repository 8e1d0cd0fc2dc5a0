"""Stores an export in the current format: `uv run python -m tests.archive.store_export`.

Run it when the format's version rises. Every later release must open the files that it has written.
"""

import gzip
import os
from pathlib import Path

import django

STORED_DIRECTORY = Path(__file__).parent / "stored"


def main():
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from archive.campaign_file import exporting, file_format
    from destiny_site import demo, startup
    from tests.archive.campaigns import attach_map_picture

    startup.apply_pending_migrations()
    STORED_DIRECTORY.mkdir(exist_ok=True)
    path = STORED_DIRECTORY / f"format-{file_format.VERSION}.json.gz"
    path.write_bytes(
        gzip.compress(exporting.export_campaign(attach_map_picture(demo.create_campaign())), mtime=0)
    )


if __name__ == "__main__":
    main()
