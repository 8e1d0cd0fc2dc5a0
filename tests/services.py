"""Temporary Postgres and Redis servers. `python -m tests.services COMMAND` runs a command against them."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import redis

from tests.processes import MissingProgramError, Process, find_free_port


def find_program(name):
    # Debian keeps the Postgres server off the PATH.
    debian_directories = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian_directories])):
        return path
    raise MissingProgramError(f"{name} is not installed.")


class Postgres(Process):
    def __init__(self, directory):
        self.directory, self.port = directory, find_free_port()
        # Postgres refuses to run as root.
        options = {"cwd": directory, "user": "nobody" if os.geteuid() == 0 else None}
        shutil.chown(directory, options["user"] or os.geteuid())
        initdb = [find_program("initdb"), "--no-sync", "--auth=trust", "--encoding=UTF8", "--no-locale"]
        subprocess.run([*initdb, "--username=aldeia", "data"], check=True, capture_output=True, **options)
        command = [
            find_program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            self.port,
            "-k",
            directory,
        ]
        super().__init__(command, directory / "postgres.log", **options)

    def build_url(self, database="aldeia"):
        return f"postgres://aldeia@127.0.0.1:{self.port}/{database}"

    def query(self, sql, database="aldeia"):
        with psycopg.connect(self.build_url(database), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        super().start()
        self.wait_for(self._is_ready, "Postgres")
        return self

    def stop(self, signal_number=signal.SIGINT):
        """Stop the server. SIGINT requests a fast shutdown, and SIGQUIT simulates a crash."""
        super().stop(signal_number)

    def _is_ready(self):
        try:
            return self.query("SELECT 1", "postgres")
        except psycopg.OperationalError:
            return False


class Redis(Process):
    def __init__(self, directory):
        self.port = find_free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        super().__init__(command, directory / "redis.log", cwd=directory)

    def start(self):
        super().start()
        self.wait_for(self._is_ready, "Redis")
        return self

    def _is_ready(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Services:
    def __init__(self, postgres, redis):
        self.postgres, self.redis = postgres, redis
        self.variables = {"DATABASE_URL": postgres.build_url(), "REDIS_URL": redis.url}


@contextmanager
def run_services():
    with (
        TemporaryDirectory(prefix="aldeia-") as directory,
        Redis(Path(directory)) as broker,
        Postgres(Path(directory)) as postgres,
    ):
        postgres.query("CREATE DATABASE aldeia", "postgres")
        yield Services(postgres, broker)


if __name__ == "__main__":
    with run_services() as services:
        status = subprocess.call(sys.argv[1:], env=os.environ | services.variables)
    sys.exit(status)
