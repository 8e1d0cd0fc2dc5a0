import math
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maps.rules import reactive_fields
from maps.rules.reactive_fields import FieldSource, Position
from maps.rules.units import LengthUnit

FABRICATOR = FieldSource(Position(0, 0), reactive_fields.compute_field_radius(level=6, size=30))


def build_rain_caller(*position):
    return FieldSource(Position(*position), reactive_fields.compute_field_radius(level=5, size=5))


def get_overlap_steps(new, existing):
    result = reactive_fields.compute_overlap(new, existing)
    return result.steps if result else 0


def test_fields_of_50_and_180_feet_need_230():
    assert (build_rain_caller(0, 0).radius, FABRICATOR.radius) == (50, 180)
    assert reactive_fields.compute_overlap(build_rain_caller(229, 0), FABRICATOR).needed == 230
    assert reactive_fields.compute_overlap(build_rain_caller(230, 0), FABRICATOR) is None
    assert reactive_fields.find_nearest_safe_position(build_rain_caller(100, 0), [FABRICATOR]) == Position(
        230, 0
    )


@pytest.mark.parametrize(("distance", "hindrance"), [(0, 2), (90, 2), (91, 1), (229, 1), (230, 0)])
def test_two_steps_within_half_of_the_standing_radius(distance, hindrance):
    assert get_overlap_steps(build_rain_caller(0, distance), FABRICATOR) == hindrance


def test_height_counts():
    assert get_overlap_steps(build_rain_caller(138, 0, 183), FABRICATOR) == 1
    assert get_overlap_steps(build_rain_caller(138, 0, 184), FABRICATOR) == 0
    assert reactive_fields.find_nearest_safe_position(
        build_rain_caller(10, 0, 184), [FABRICATOR]
    ) == Position(138, 0, 184)


def test_a_rod_shrinks_a_field():
    assert reactive_fields.compute_field_radius(6, 30, rod=True) == 45
    assert reactive_fields.compute_field_radius(6, 30, rod=True, get_rule_value=lambda rule: 10) == 18


def test_a_vehicle_matters_only_within_half_of_an_installations_radius():
    near, far = (FieldSource(Position(x, 0), 500, vehicle=True) for x in (89, 91))
    assert (get_overlap_steps(near, FABRICATOR), get_overlap_steps(FABRICATOR, near)) == (1, 1)
    assert (get_overlap_steps(far, FABRICATOR), get_overlap_steps(FABRICATOR, far)) == (0, 0)
    assert get_overlap_steps(near, near) == 0


def test_metres_use_the_round_conversion():
    assert [LengthUnit.METRES.format_length(feet) for feet in (5, 50, 180)] == ["1.5 m", "15 m", "54 m"]
    assert all(
        LengthUnit.METRES.to_feet(LengthUnit.METRES.from_feet(feet)) == feet for feet in range(-500, 500)
    )


coordinates = st.integers(-20, 20)
sources = st.builds(
    FieldSource,
    st.builds(Position, coordinates, coordinates, st.integers(0, 8)),
    st.integers(2, 12),
    st.booleans(),
)
deterministic_settings = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@deterministic_settings
@given(st.lists(sources, max_size=12))
def test_the_sweep_finds_every_pair(field_sources):
    pairs = [
        (a, b)
        for a, b in combinations(range(len(field_sources)), 2)
        if reactive_fields.compute_overlap(field_sources[a], field_sources[b])
    ]
    assert sorted(reactive_fields.iter_overlapping_pairs(field_sources)) == pairs


@deterministic_settings
@given(sources, st.lists(sources, max_size=6))
def test_no_site_with_a_foot_to_spare_is_nearer(new, existing):
    def compute_margin(position):
        return min((math.dist(position[:2], o.position[:2]) - r for o, r in slices), default=math.inf)

    squares = [
        (o, reactive_fields.compute_clearance(new, o) ** 2 - (o.position.height - new.position.height) ** 2)
        for o in existing
    ]
    slices = [(other, math.sqrt(square)) for other, square in squares if square > 0]
    site = reactive_fields.find_nearest_safe_position(new, existing)
    assert not any(reactive_fields.compute_overlap(replace(new, position=site), other) for other in existing)
    reach = math.dist(site, new.position) - 1
    offsets = (
        step for step in product(range(-int(reach), int(reach) + 1), repeat=2) if math.hypot(*step) < reach
    )
    assert all(compute_margin((new.position.x + east, new.position.y + south)) < 1 for east, south in offsets)


def test_the_way_out_of_a_crowd_is_where_two_rims_cross():
    # Fields of 50 feet stand 60 apart, so a field of 50 clears the last row at 95.4 feet, by Pythagoras.
    crowd = [build_rain_caller(60 * east, 60 * south) for east, south in product(range(15), range(9))]
    assert reactive_fields.find_nearest_safe_position(build_rain_caller(450, 300), crowd) == Position(
        450, 480 + 96
    )


def test_a_field_wholly_inside_another_is_no_way_out():
    inner = [build_rain_caller(0, 0), build_rain_caller(0, 0), build_rain_caller(10, 0)]
    assert reactive_fields.find_nearest_safe_position(
        build_rain_caller(0, 5), [*inner, FABRICATOR]
    ) == Position(0, 230)
