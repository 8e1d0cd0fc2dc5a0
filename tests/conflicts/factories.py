"""Factories for force specs, battles and forecasts."""

from hypothesis import strategies as st

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import get_default_rule_value
from conflicts.rules.disasters import build_hazards
from conflicts.rules.force_spec import build_battle_from_specs
from conflicts.rules.forecast import forecast_battle
from conflicts.rules.traits import TRAITS

HAZARDS = build_hazards(get_default_rule_value)


def build_town_spec(rank, name="Town", side="town", **overrides):
    return {"name": name, "side": side, "kind": "community", "rank": rank, **overrides}


def build_horde_spec(rank, *traits, name="Horde", side="foe", **overrides):
    return {"name": name, "side": side, "kind": "horde", "rank": rank, "traits": traits, **overrides}


def build_disaster_spec(rank, key, name="Disaster", **overrides):
    return {"name": name, "side": "foe", "kind": "disaster", "rank": rank, "disaster": key, **overrides}


def build_battle(*specs):
    return build_battle_from_specs(specs, TRAITS, HAZARDS)


def forecast_specs(*specs):
    return forecast_battle(build_battle(*specs))


def list_pools_by_exchange(result, name):
    return [tuple(step.pools[name]) for step in result.steps]


def list_health_by_exchange(result, name):
    return [step.pools[name].health for step in result.steps]


@st.composite
def generate_battles(draw):
    """Generate a valid battle whose first force is a community."""
    specs = [
        build_town_spec(
            draw(st.integers(1, 5)), "0", armor=draw(st.integers(0, 2)), watchful=draw(st.booleans())
        )
    ]
    for number in range(1, draw(st.integers(2, 6))):
        common = {
            "name": str(number),
            "side": "foe" if number == 1 else draw(st.sampled_from(["town", "foe", "third"])),
            "spread": draw(st.booleans()),
            "arrives": draw(st.sampled_from([1, 1, 1, 2, 4])),
        }
        rank, traits = draw(st.integers(1, 6)), draw(st.lists(st.sampled_from(list(TRAITS)), max_size=3))
        kinds = [
            build_horde_spec(rank, *traits),
            build_town_spec(rank),
            build_disaster_spec(rank, draw(st.sampled_from(list(HAZARDS)))),
        ]
        specs.append(draw(st.sampled_from([kinds[0], *kinds])) | common)
    for spec in specs[1:]:
        ally = draw(st.sampled_from(specs))["name"]
        for order in ({"retreat_after": draw(st.integers(1, 9))}, {"guards": ally}, {"reports_to": ally}):
            try:
                build_battle(
                    *[other_spec | order if other_spec is spec else other_spec for other_spec in specs]
                )
            except RuleViolationError:
                continue
            spec |= order
    return build_battle(*specs)
