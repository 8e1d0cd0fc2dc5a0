import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.rules.calendar import EARTHLIKE, NINTH_WORLD, Calendar, Unit
from tests.fixtures import submit_form

CALENDARS = st.builds(
    Calendar, month=st.integers(1, 40), months=st.integers(1, 13), year_end=st.integers(0, 5)
)


@pytest.mark.parametrize(
    ("day", "date"),
    [
        (0, "Month 1, day 1, year 1"),
        (31, "Month 2, day 1, year 1"),
        (309, "Month 10, day 31, year 1"),
        (310, "Year-end day 1, year 1"),
        (312, "Year-end day 3, year 1"),
        (313, "Month 1, day 1, year 2"),
    ],
)
def test_dates_of_the_ninth_world(day, date):
    assert NINTH_WORLD.format_date(day) == date


def test_four_days_after_the_last_day_of_month_10_is_the_new_year():
    assert NINTH_WORLD.format_date(NINTH_WORLD.add_duration(309, 4, Unit.DAY)) == "Month 1, day 1, year 2"


def test_a_month_steps_over_the_year_end():
    assert (
        NINTH_WORLD.format_date(NINTH_WORLD.add_duration(9 * 31 + 4, 1, Unit.MONTH))
        == "Month 1, day 5, year 2"
    )


@given(CALENDARS, st.integers(0, 2_000), st.integers(1, 15))
def test_months_hold_their_number_of_working_days(calendar, day, months):
    days = range(day, calendar.add_duration(day, months, Unit.MONTH))
    assert sum(not calendar.is_year_end(day) for day in days) == months * calendar.month
    assert not calendar.is_year_end(days.stop)


@given(CALENDARS, st.integers(0, 2_000))
def test_a_year_has_one_start_for_each_month_and_no_date_twice(calendar, day):
    year = range(day, day + calendar.year)
    assert sum(map(calendar.is_month_start, year)) == calendar.months
    assert len(set(map(calendar.format_date, year))) == calendar.year


@pytest.mark.parametrize(("field", "value"), [("month", 0), ("months", 0), ("month_names", "Only one")])
def test_an_impossible_calendar_is_a_field_error(campaign_fixture, gm, field, value):
    response = submit_form(gm, campaign_fixture.build_url("campaigns:calendar"), **{field: value})
    assert list(response.context["form"].errors) == [field]
    assert campaign_fixture.load_game().calendar == NINTH_WORLD


def test_a_gm_names_the_months(campaign_fixture, gm):
    submit_form(
        gm,
        campaign_fixture.build_url("campaigns:calendar"),
        months=2,
        month_names="Thaw\r\nFrost",
        first_year=900,
    )
    assert campaign_fixture.load_game().date == "Thaw, day 1, year 900"


def test_a_preset(campaign_fixture, gm):
    gm.post(campaign_fixture.build_url("campaigns:calendar_preset", "earthlike"))
    assert campaign_fixture.load_game().calendar == EARTHLIKE
