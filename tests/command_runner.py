import subprocess

from tests.processes import ROOT
from tests.server import ALDEIA_EXECUTABLE, build_environment


class CommandRunner:
    """Runs the `aldeia` command on one data directory, with no server running."""

    def __init__(self, data_directory, **variables):
        self.options = {
            "env": build_environment(data_directory, **variables),
            "cwd": ROOT,
            "capture_output": True,
            "text": True,
        }

    def __call__(self, *arguments):
        process = subprocess.run([ALDEIA_EXECUTABLE, *arguments], **self.options)
        assert process.returncode == 0, process.stderr
        return process.stdout

    def run_expecting_error(self, *arguments):
        process = subprocess.run([ALDEIA_EXECUTABLE, *arguments], **self.options)
        assert process.returncode == 1
        assert "Traceback" not in process.stderr
        return process.stderr

    def run_python(self, code):
        return self("shell", "--verbosity=0", "--command", code)
