"""Runs the commands in Dockerfile and docker-compose.yml without Docker, against Postgres and Redis."""

import json
import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psycopg
import pytest
import yaml

from tests.processes import ROOT, Process, find_free_port, wait_until
from tests.server import ServerProcess, build_environment, is_responding
from tests.services import find_program, run_services
from tests.skip_markers import skip_if_program_missing

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
IMAGE_COMMAND = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])


def test_only_the_web_process_is_published_and_only_to_this_machine():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"web": ["${ALDEIA_PUBLISH:-127.0.0.1:8000}:8000"]}
    assert SERVICES["postgres"]["network_mode"] == "none"


def test_the_image_has_the_python_that_the_project_names():
    assert set(re.findall(r"FROM python:([\d.]+)", DOCKERFILE)) == {
        (ROOT / ".python-version").read_text().strip()
    }


def build_image(directory):
    """Run the Dockerfile's COPY and `uv sync` steps in `directory`, and return the environment's path."""
    source, installed = directory / "source", directory / "opt"
    source.mkdir()
    ignored = shutil.ignore_patterns(*(ROOT / ".dockerignore").read_text().replace("**/", "").split())
    for step, arguments in re.findall(r"^(COPY|RUN) ((?!--from).*)", DOCKERFILE, re.MULTILINE):
        tokens = shlex.split(arguments)
        if tokens == [".", "."]:
            shutil.copytree(ROOT, source, ignore=ignored, dirs_exist_ok=True)
        elif step == "COPY":
            for name in tokens[:-1]:
                shutil.copy(ROOT / name, source)
        elif tokens[0] == "uv":
            variables = build_environment(directory, UV_PROJECT_ENVIRONMENT=str(installed))
            subprocess.run([find_program("uv"), *tokens[1:]], cwd=source, env=variables, check=True)
    shutil.rmtree(source)
    return installed


class ComposeRunner:
    """Runs the compose file's commands as local processes, with this test's ports and paths."""

    def __init__(self, directory, services):
        self.directory, self.port = directory, find_free_port()
        self.replacements = {
            "0.0.0.0": "127.0.0.1",
            "8000": str(self.port),
            "5432": str(services.postgres.port),
            "redis://redis:": "redis://127.0.0.1:",
            "6379": str(services.redis.port),
            "/var/run/postgresql": f"{services.postgres.directory}&port={services.postgres.port}",
            "$$": "$",
        }
        self.path = f"{build_image(directory) / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def replace_container_values(self, text):
        defaults = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text)
        return re.sub(
            "|".join(map(re.escape, self.replacements)), lambda match: self.replacements[match[0]], defaults
        )

    def build_process_options(self, name):
        variables = {
            key: self.replace_container_values(value)
            for key, value in SERVICES[name].get("environment", {}).items()
        }
        return {
            "cwd": self.directory,
            "env": build_environment(self.directory / "data", PATH=self.path, **variables),
        }

    def create_process(self, name):
        command = map(self.replace_container_values, SERVICES[name].get("command", IMAGE_COMMAND))
        return Process(command, self.directory / f"{name}.log", **self.build_process_options(name))

    def is_healthy(self, name):
        kind, *tokens = map(self.replace_container_values, SERVICES[name]["healthcheck"]["test"])
        check = subprocess.run(
            tokens, shell=kind == "CMD-SHELL", capture_output=True, **self.build_process_options(name)
        )
        return check.returncode == 0


@pytest.mark.services
def test_the_stack_starts_from_nothing_and_reports_its_health(tmp_path):
    with ExitStack() as stack:
        with skip_if_program_missing():
            services = stack.enter_context(run_services())
            containers = ComposeRunner(tmp_path, services)
        assert containers.is_healthy("postgres")
        assert containers.is_healthy("redis")
        assert not containers.is_healthy("web")
        web = stack.enter_context(containers.create_process("web"))
        web.wait_for(lambda: containers.is_healthy("web"), "the web process")
        beat = stack.enter_context(containers.create_process("beat"))
        worker = stack.enter_context(containers.create_process("worker"))
        worker.wait_for(lambda: containers.is_healthy("worker"), "the worker")

        with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as client:
            link = re.search(r"owner: (\S+)", web.output)[1]
            style = re.search(r'href="(/static/app\.\w+\.css)"', client.get(link).text)[1]
            assert client.get(httpx.URL(link).join(style)).status_code == 200
            credentials = {"username": "ana", "password": "amber-and-teal"}
            welcome = client.post(
                link, data=credentials, headers={"X-CSRFToken": client.cookies["csrftoken"]}
            )
        assert "Your campaigns" in welcome.text
        assert services.postgres.query("SELECT username FROM accounts_user") == [("ana",)]

        wait_until(lambda: "beat v" in beat.output, "beat")
        assert "Traceback" not in web.output + worker.output + beat.output
        services.postgres.stop()
        assert not containers.is_healthy("web")


@pytest.mark.services
def test_the_first_request_after_a_restart_of_postgres_is_served(tmp_path):
    with (
        skip_if_program_missing(),
        run_services() as services,
        ServerProcess(tmp_path, **services.variables) as site,
    ):
        postgres, blocked_count_sql = services.postgres, "SELECT count(*) FROM pg_locks WHERE NOT granted"
        # Block eight requests at once, so that the pool opens eight connections.
        with ThreadPoolExecutor(8) as threads, psycopg.connect(postgres.build_url()) as lock_connection:
            lock_connection.execute("LOCK TABLE campaigns_campaign")
            for _ in range(8):
                threads.submit(is_responding, site.port, "/s/unknown/")
            wait_until(lambda: postgres.query(blocked_count_sql) == [(8,)], "a full pool")
        postgres.stop()
        postgres.start()
        assert httpx.get(site.build_url("/healthz"), trust_env=False, timeout=60).status_code == 200
