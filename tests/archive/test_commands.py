import json
import subprocess

import pytest

from tests.command_runner import CommandRunner
from tests.services import find_program, run_services
from tests.skip_markers import skip_if_program_missing

pytestmark = pytest.mark.slow

CREATE_CAMPAIGNS_SCRIPT = """
from destiny_site import demo
from tests.archive.campaigns import attach_map_picture, simulate_years
from tests.fixtures import CampaignFixture
attach_map_picture(demo.create_campaign())
simulate_years(CampaignFixture("Decade"), 10)
"""
ADVANCE_THREE_MONTHS_SCRIPT = """
from campaigns.persistence import ledger
from tests.archive.campaigns import advance_one_month
for campaign in Campaign.objects.order_by("name"):
    with ledger.lock_game(campaign.pk) as game:
        print([advance_one_month(game) for _ in range(3)])
"""


def test_a_campaign_moves_from_one_site_to_another(tmp_path):
    old, new = CommandRunner(tmp_path / "old"), CommandRunner(tmp_path / "new")
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    assert "No campaign has the slug “test”" in old.run_expecting_error("export", "test", first)
    old.run_python("from tests.fixtures import CampaignFixture; CampaignFixture().create_community()")
    old("export", "test", first)
    assert "No account is named “ana”" in old.run_expecting_error("import", first, "--gm", "ana")
    slug = new("import", first, "--gm", "ana").splitlines()[-1]
    new("export", slug, second)
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.services
def test_campaigns_cross_between_the_databases_and_outlive_a_postgres_restore(tmp_path):
    def export_document(site, slug):
        site("export", slug, tmp_path / "file.json")
        return json.loads((tmp_path / "file.json").read_bytes())

    def import_document(site):
        return site("import", tmp_path / "file.json", "--gm", "gm").splitlines()[-1]

    with skip_if_program_missing(), run_services() as services:
        server, backup = services.postgres, tmp_path / "aldeia.dump"
        sqlite, postgres = (
            CommandRunner(tmp_path / "sqlite"),
            CommandRunner(tmp_path / "pg", DATABASE_URL=server.build_url()),
        )
        sqlite("migrate")
        sqlite.run_python(CREATE_CAMPAIGNS_SCRIPT)
        for slug in ("demo", "decade"):
            assert export_document(sqlite, slug) == export_document(postgres, import_document(postgres))
        assert sqlite.run_python(ADVANCE_THREE_MONTHS_SCRIPT) == postgres.run_python(
            ADVANCE_THREE_MONTHS_SCRIPT
        )
        latest = export_document(postgres, "the-glass-reach")
        assert latest == export_document(sqlite, import_document(sqlite))

        # The commands of docs/backups.md.
        subprocess.run(
            [find_program("pg_dump"), "--format=custom", f"--file={backup}", server.build_url()], check=True
        )
        server.query("CREATE DATABASE restored")
        restore = ["--no-owner", "--single-transaction", f"--dbname={server.build_url('restored')}", backup]
        subprocess.run([find_program("pg_restore"), *restore], check=True)
        assert (
            export_document(
                CommandRunner(tmp_path / "pg", DATABASE_URL=server.build_url("restored")), "the-glass-reach"
            )
            == latest
        )
