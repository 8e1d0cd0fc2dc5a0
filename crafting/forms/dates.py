"""Form fields for a date on the campaign's calendar: month, day and year."""

from typing import Any

from django import forms

from campaigns.models.fields import MAX_AMOUNT
from campaigns.rules.calendar import Calendar
from crafting.forms.fields import CountField


def build_date_fields(calendar: Calendar, initial: int) -> dict[str, forms.Field]:
    """Return month, day and year fields, prefilled from the day index `initial`."""
    years, day_of_year = divmod(initial, calendar.year)
    month, day = divmod(day_of_year, calendar.month)
    month_names = (
        calendar.format_month(index * calendar.month).rpartition(",")[0] for index in range(calendar.months)
    )
    year = calendar.first_year + years
    return {
        "by_month": forms.TypedChoiceField(
            label="Month", choices=list(enumerate(month_names)), coerce=int, initial=month, required=False
        ),
        "by_day": CountField(calendar.month, minimum=1, label="Day", initial=day + 1),
        "by_year": forms.IntegerField(
            label="Year",
            initial=year,
            required=False,
            min_value=year - MAX_AMOUNT,
            max_value=year + MAX_AMOUNT,
        ),
    }


def parse_date_fields(calendar: Calendar, values: dict[str, Any]) -> int | None:
    """Return the day index that the date fields in `values` give, or None if they are incomplete."""
    if values["by_year"] is None or values["by_month"] == "":
        return None
    years = values["by_year"] - calendar.first_year
    day: int = years * calendar.year + values["by_month"] * calendar.month + values["by_day"] - 1
    return max(0, day)
