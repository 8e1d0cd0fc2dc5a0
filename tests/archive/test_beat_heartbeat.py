import os
import subprocess
import time

import pytest

from tests.server import ServerProcess
from tests.services import Redis
from tests.site.test_stack import SERVICES
from tests.skip_markers import skip_if_program_missing


@pytest.mark.slow
@pytest.mark.services
def test_beat_is_healthy_only_while_it_sends_messages(tmp_path):
    with skip_if_program_missing(), Redis(tmp_path) as redis:
        site, heartbeat_path = ServerProcess(tmp_path, REDIS_URL=redis.url), tmp_path / "beat.pulse"
        health_command = SERVICES["beat"]["healthcheck"]["test"][1].replace("$$", "$")

        def is_healthy():
            process = subprocess.run(health_command, shell=True, capture_output=True, **site.options)
            return process.returncode == 0

        def set_heartbeat_age(minutes):
            os.utime(heartbeat_path, (time.time() - 60 * minutes,) * 2)

        assert not is_healthy()
        with site.build_celery_process("beat") as beat:
            beat.wait_for(is_healthy, "beat to start")
            set_heartbeat_age(4)
            beat.wait_for(is_healthy, "its next message")
        set_heartbeat_age(2)
        assert is_healthy()
        set_heartbeat_age(4)
        assert not is_healthy()
