"""Day numbers and dates. Day 0 is the first day of the first year."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property


class Unit(StrEnum):
    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()


@dataclass(frozen=True)
class Calendar:
    """An in-game calendar.

    `hours` is per day; `week`, `month` and `year_end` are lengths in days; `months` is per year. The year-end
    days follow the last month and are not working days.
    """

    hours: int = 28
    week: int = 6
    month: int = 31
    months: int = 10
    year_end: int = 3
    first_year: int = 1
    month_names: tuple[str, ...] = ()

    @cached_property
    def work_year(self) -> int:
        """The number of working days in a year."""
        return self.month * self.months

    @cached_property
    def year(self) -> int:
        """The number of days in a year, including the year-end days."""
        return self.work_year + self.year_end

    def is_year_end(self, day: int) -> bool:
        """Return whether `day` is one of the non-working days after the last month."""
        return day % self.year >= self.work_year

    def is_month_start(self, day: int) -> bool:
        return not self.is_year_end(day) and day % self.year % self.month == 0

    def count_work_days_before(self, day: int) -> int:
        """Return the number of days from day 0 up to `day`, excluding year-end days."""
        years, day_of_year = divmod(day, self.year)
        return years * self.work_year + min(day_of_year, self.work_year)

    def count_months_before(self, day: int) -> int:
        """Return the number of whole months between day 0 and `day`."""
        return self.count_work_days_before(day) // self.month

    def add_work_days(self, day: int, work_days: int) -> int:
        """Return the first working day after `work_days` have been worked, starting on `day`."""
        years, day_of_year = divmod(self.count_work_days_before(day) + work_days, self.work_year)
        return years * self.year + day_of_year

    def add_duration(self, day: int, amount: int, unit: Unit) -> int:
        """Return the day number that is `amount` units after `day`.

        Months and years skip the year-end days, so they preserve the day of the month.
        """
        match unit:
            case Unit.DAY:
                return day + amount
            case Unit.WEEK:
                return day + amount * self.week
            case Unit.MONTH:
                return self.add_work_days(day, amount * self.month)
            case Unit.YEAR:
                return self.add_work_days(day, amount * self.work_year)

    def format_month(self, day: int) -> str:
        """Return the month and year of the day number `day`, such as "Month 2, year 1"."""
        years, day_of_year = divmod(day, self.year)
        return f"{self._get_month_name(day_of_year // self.month)}, year {self.first_year + years}"

    def format_date(self, day: int) -> str:
        """Return the day number `day` as text, such as "Month 2, day 5, year 1"."""
        years, day_of_year = divmod(day, self.year)
        year = self.first_year + years
        if day_of_year >= self.work_year:
            return f"Year-end day {day_of_year - self.work_year + 1}, year {year}"
        month, day_of_month = divmod(day_of_year, self.month)
        return f"{self._get_month_name(month)}, day {day_of_month + 1}, year {year}"

    def _get_month_name(self, index: int) -> str:
        index = min(index, self.months - 1)
        return self.month_names[index] if index < len(self.month_names) else f"Month {index + 1}"


NINTH_WORLD = Calendar()
EARTHLIKE = Calendar(hours=24, week=7, month=30, months=12, year_end=0)
