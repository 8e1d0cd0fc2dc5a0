import json
from pathlib import Path

import pytest

from tests.conflicts.factories import build_disaster_spec, build_horde_spec, build_town_spec

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())


def post_forces(client, *forces):
    return client.post("/api/v1/calculators/conflict", {"forces": forces}, content_type="application/json")


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_worked_battles(client, case):
    body, expected = post_forces(client, *case["request"]["forces"]).json(), case["reply"]
    assert body["stalemate"] == expected["stalemate"]
    if not expected["stalemate"]:
        assert body["outcomes"] == expected["outcomes"]
        for actual, expected_values in zip(body["exchanges"], expected["exchanges"], strict=True):
            assert {name: actual[name] for name in expected_values} == expected_values


@pytest.mark.parametrize(
    ("forces", "field"),
    [
        ([build_town_spec(2)], "forces"),
        ([build_horde_spec(1, name=str(n), side=str(n)) for n in range(21)], "forces"),
        ([build_town_spec(2), build_horde_spec(2, side="town")], "side"),
        ([build_town_spec(2), build_horde_spec(2, name="Town")], "name"),
        ([build_town_spec(2), build_horde_spec(2, name=" ")], "name"),
        ([build_town_spec(2), build_horde_spec(2, name="\ud800")], "name"),
        ([build_town_spec(2), build_horde_spec(2, "burrowing")], "traits"),
        ([build_town_spec(2), build_horde_spec(11)], "rank"),
        ([build_town_spec(2), build_horde_spec(True)], "rank"),
        ([build_town_spec(2), build_horde_spec(2, health=0)], "health"),
        ([build_town_spec(2), build_horde_spec(2, damage=10**30)], "damage"),
        ([build_town_spec(2), build_horde_spec(2, armour=1)], "armour"),
        ([build_town_spec(2), build_horde_spec(2, infrastructure=4)], "infrastructure"),
        ([build_town_spec(2), build_horde_spec(2, disaster="fire")], "disaster"),
        ([build_town_spec(2), build_horde_spec(2, "marauding", retreat_after=1)], "retreat_after"),
        ([build_town_spec(2), build_horde_spec(2, "sapping", retreat_after=1)], "retreat_after"),
        ([build_town_spec(2), build_disaster_spec(2, "fire", retreat_after=1)], "retreat_after"),
        ([build_town_spec(2), build_disaster_spec(2, "frogs")], "disaster"),
        ([build_town_spec(2), build_horde_spec(2, "patrolling", guards="Town")], "guards"),
        ([build_town_spec(2), build_horde_spec(2, "patrolling", guards="Horde")], "guards"),
        (
            [
                build_town_spec(2),
                build_horde_spec(2, side="town", guards="Town"),
                build_horde_spec(1, name="Foe"),
            ],
            "guards",
        ),
        ([build_town_spec(2), build_horde_spec(2, "reconnaissance", reports_to="Nobody")], "reports_to"),
    ],
)
def test_bad_input_names_its_field(client, forces, field):
    response = post_forces(client, *forces)
    assert response.status_code == 422
    assert response.json()["detail"][0]["loc"][-1] == field
