from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser

from archive.atomic_files import replace_atomically
from archive.campaign_file.exporting import export_campaign
from campaigns.models import Campaign


class Command(BaseCommand):
    help = "Write one campaign as JSON. The file holds the GM's secrets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", help="its slug, as in /c/SLUG/")
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, campaign: str, file: Path, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        if (matched_campaign := Campaign.objects.filter(slug=campaign).first()) is None:
            slugs = ", ".join(Campaign.objects.order_by("slug").values_list("slug", flat=True)[:50])
            raise CommandError(f"No campaign has the slug “{campaign}”. This site has: {slugs or 'none'}.")
        data = export_campaign(matched_campaign)
        try:
            # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
            is_stream = file.exists() and not file.is_file()
            with nullcontext(file) if is_stream else replace_atomically(file) as output_path:
                output_path.write_bytes(data)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {matched_campaign} to {file}")
