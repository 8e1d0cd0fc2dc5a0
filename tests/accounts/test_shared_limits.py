import signal

import pytest
from django.contrib.auth import get_user
from django.core.cache import cache
from django.test import Client

from accounts import rate_limit_cache
from accounts.models import User
from tests.accounts.test_sign_in import PASSWORD, is_rate_limited, submit_login
from tests.conflicts.factories import build_horde_spec, build_town_spec
from tests.conflicts.test_calculator import post_forces
from tests.services import Redis
from tests.skip_markers import skip_if_program_missing

pytestmark = pytest.mark.services


@pytest.fixture
def redis(db, settings, tmp_path):
    User.objects.create_user("Ana", password=PASSWORD)
    with skip_if_program_missing(), Redis(tmp_path) as server:
        shared = {"BACKEND": "accounts.rate_limit_cache.RateLimitCache", "LOCATION": server.url}
        settings.CACHES = settings.CACHES | {"default": shared}
        yield server


def submit_wrong_passwords(attempt_count):
    for _ in range(attempt_count):
        submit_login(Client(), "a wrong guess")


def test_wrong_guesses_add_up_across_processes(redis, client):
    for _ in range(5):
        submit_wrong_passwords(1)
        # This empties the process's own memory, as if the next request went to another.
        cache.clear()
    assert is_rate_limited(submit_login(client))


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
def test_without_redis_people_get_in_and_guessers_do_not(redis, client, signal_number):
    submit_wrong_passwords(1)
    redis.child.send_signal(signal_number)
    assert submit_login(client).status_code == 302
    assert get_user(client).username == "Ana"
    assert post_forces(client, build_town_spec(2), build_horde_spec(2)).status_code == 200
    submit_wrong_passwords(5)
    assert is_rate_limited(submit_login(Client()))
    redis.kill()


def test_counts_are_shared_again_once_redis_is_back(redis, client, monkeypatch):
    monkeypatch.setattr(rate_limit_cache, "RETRY_SECONDS", 0)
    redis.kill()
    submit_wrong_passwords(1)
    redis.start()
    submit_wrong_passwords(5)
    cache.clear()
    assert is_rate_limited(submit_login(client))
