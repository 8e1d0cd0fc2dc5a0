import json
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


def post_calculator(client, body):
    return client.post("/api/v1/calculators/crafting", body, content_type="application/json")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(client, case):
    reply = post_calculator(client, case["request"]).json()
    assert {name: reply[name] for name in case["reply"]} == case["reply"]


def test_work_that_cannot_start_has_no_time_or_odds(client):
    assert post_calculator(client, {"kind": "artifact", "level": 8}).json().keys() == {
        "difficulty",
        "lines",
        "can_start",
    }


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("kind", "teapot"),
        ("level", 0),
        ("level", 11),
        ("level", 2.5),
        ("level", True),
        ("level", None),
        ("skill", -2),
        ("skill", 3),
        ("assets", 3),
        ("ability", -1),
        ("modifications", 10**30),
        ("interference", "\0"),
        ("helper", "maybe"),
    ],
)
def test_bad_input_names_the_field(client, field, value):
    response = post_calculator(client, {"kind": "cypher", "level": 2, field: value})
    assert response.status_code == 422
    assert response.json()["detail"][0]["loc"][-1] == field


@pytest.mark.parametrize("body", ["[]", "7", '{"kind": "cypher", "level": NaN}', ""])
def test_a_body_that_is_no_request_is_refused(client, body):
    assert post_calculator(client, body).status_code == 422


def test_the_reference_page_loads_nothing_from_elsewhere(client):
    response = client.get("/api/v1/docs")
    assert response.status_code == 200
    assert "//" not in response.text
    assert "/api/v1/calculators/crafting" in client.get("/api/v1/openapi.json").json()["paths"]
