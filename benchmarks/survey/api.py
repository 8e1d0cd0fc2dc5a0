"""Times each operation of the token API and the calculators."""

from functools import partial
from statistics import median

import httpx

from api import tokens
from benchmarks.runner import assert_status, measure_seconds
from benchmarks.survey.pages import REPEAT_COUNT
from benchmarks.survey.snapshot import DatabaseSnapshot
from destiny_site.demo import GM_USERNAME
from tests.conflicts.test_calculator import CASES as CONFLICTS
from tests.crafting.test_api import CASES as CRAFTS
from tests.fixtures import get_or_create_user


def measure_api_calls(runner, campaign):
    """Return seconds by label, as one dict for the reads and one for the writes."""
    token = tokens.issue_token(get_or_create_user(GM_USERNAME), "Benchmark", may_write=True)
    headers = {"Authorization": f"Bearer {token}"}
    base_url = runner.site.build_url(f"/api/v1/campaigns/{campaign.slug}")
    with (
        httpx.Client(headers=headers, timeout=300, trust_env=False) as client,
        DatabaseSnapshot() as snapshot,
    ):

        def send_request(method, path, body=None):
            return assert_status(client.request(method, base_url + path, json=body), 200).json()

        def measure_read(path):
            return median(measure_seconds(partial(send_request, "GET", path)) for _ in range(REPEAT_COUNT))

        def measure_write(*call):
            def restore_database():
                snapshot.restore()
                send_request("GET", "/queues")

            restore_database()
            return median(
                measure_seconds(partial(send_request, *call), restore_database) for _ in range(REPEAT_COUNT)
            )

        home, pc = (
            f"/{name}/{send_request('GET', f'/{name}')[0]['id']}" for name in ("communities", "characters")
        )
        task = next(task for queue in send_request("GET", "/queues") for task in queue["running"])
        lists = ("", "/communities", "/characters", "/queues", "/chronicle", "/advance")
        paths = {path: path for path in lists} | {"/communities/<id>": home, "/characters/<id>": pc}
        paths["/characters/<id>/offers"] = f"{pc}/offers"
        [craft] = [offer for offer in send_request("GET", f"{pc}/offers") if offer["kind"] == "craft"]
        plan = next(iter(craft["choices"][0]["options"]))
        paths["/characters/<id>/offers/craft"] = f"{pc}/offers/craft?plan={plan}"
        reads = {f"API {label or '/'}": measure_read(path) for label, path in paths.items()}
        reads["API, the list of campaigns"] = measure_seconds(
            lambda: assert_status(client.get(base_url.rpartition("/")[0]), 200)
        )
        return reads, {
            "API: queue a task": measure_write("POST", f"{pc}/tasks", {"kind": "scavenge"}),
            "API: cancel a task": measure_write("DELETE", f"/tasks/{task['id']}"),
            "API: advance a month": measure_write(
                "POST", "/advance", send_request("GET", "/advance")["confirm"]
            ),
        }


def measure_calculators(runner):
    """Return seconds by label for each calculator case in the test suite."""
    with httpx.Client(base_url=runner.site.build_url("/api/v1/calculators/"), trust_env=False) as client:

        def post_case(name, case):
            assert not client.post(name, json=case["request"]).is_server_error

        return {
            f"{name}, {case['name']}": median(
                measure_seconds(partial(post_case, name, case)) for _ in range(REPEAT_COUNT)
            )
            for name, cases in (("conflict", CONFLICTS), ("crafting", CRAFTS))
            for case in cases
        }
