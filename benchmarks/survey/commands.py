"""Times each management command, including start-up, on a site with one campaign."""

from functools import partial

from benchmarks.runner import measure_seconds
from destiny_site.demo import GM_USERNAME
from tests.command_runner import CommandRunner


def measure_commands(runner, campaign):
    """Return seconds by label for each management command, run on `campaign`."""
    data_directory = runner.data_directory / campaign.slug
    run_command, export_path, backup_path = (
        CommandRunner(data_directory),
        data_directory / "campaign.json",
        data_directory / "copy.sqlite3",
    )
    run_command("migrate")
    runs = {
        "export": partial(CommandRunner(runner.data_directory), "export", campaign.slug, export_path),
        "import": partial(run_command, "import", export_path, "--gm", GM_USERNAME),
        "backup": partial(run_command, "backup", backup_path),
        "restore": partial(run_command, "restore", backup_path),
        "reset_password": partial(run_command, "reset_password", GM_USERNAME),
    }
    return {f"aldeia {name}": measure_seconds(run) for name, run in runs.items()}
