"""Time to build, by kind and final difficulty. Each cell is two house rules: an amount and a unit."""

from dataclasses import dataclass
from math import inf

from campaigns.rules.calendar import Calendar
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter
from campaigns.rules.text_formatting import format_count
from crafting.rules.kinds import Kind

UNITS = ("minute", "hour", "day", "week", "month", "year")
UNIT_SYMBOLS = ("min", "h", "d", "w", "mo", "y")
# A fractional amount below this threshold is shown in a smaller unit.
MIN_FRACTIONAL_AMOUNTS = {"hour": 1, "day": 1, "month": 2, "year": 2}
MAX_AMOUNT = 1_000
ORIGINS_BY_MARK = {"": Origin.REPORTED, "?": Origin.HOUSE, "!": Origin.BOOK}


@dataclass(frozen=True)
class DurationRules:
    amount: HouseRule
    unit: HouseRule


def _parse_duration_column(key: str, name: str, cells: str) -> tuple[DurationRules, ...]:
    """Return the house rules for `cells`, a comma-separated duration for each difficulty from 1."""

    def build_duration_rules(difficulty: int, amount: str, symbol: str, mark: str = "") -> DurationRules:
        prefix, row, origin = (
            f"craft_time_{key}_{difficulty}",
            f"{name}, difficulty {difficulty}",
            ORIGINS_BY_MARK[mark],
        )
        units = tuple(f"{unit}s" for unit in UNITS)
        return DurationRules(
            HouseRule(prefix, "Amount", int(amount), origin, high=MAX_AMOUNT, row=row),
            HouseRule(f"{prefix}_unit", "Unit", UNIT_SYMBOLS.index(symbol), origin, choices=units, row=row),
        )

    return tuple(
        build_duration_rules(difficulty, *text.split()) for difficulty, text in enumerate(cells.split(","), 1)
    )


_DEVICE_DURATIONS = _parse_duration_column(
    "artifact", "Artifact or automaton", "2 d, 4 d, 8 d, 2 w, 1 mo, 2 mo, 6 mo, 1 y, 10 y, 20 y"
)
DURATIONS_BY_KIND = {
    Kind.COMMONPLACE_OBJECT: _parse_duration_column(
        "object", "Commonplace object", "5 min, 1 h, 1 d, 2 d, 1 w, 1 mo, 3 mo, 6 mo, 1 y, 2 y"
    ),
    Kind.COMMONPLACE_STRUCTURE: _parse_duration_column(
        "structure", "Commonplace structure", "3 h, 3 d, 3 w, 3 mo, 1 y, 10 y, 30 y, 90 y, 200 y, 500 y ?"
    ),
    Kind.CYPHER: _parse_duration_column(
        "cypher", "Cypher", "10 min, 1 h, 4 h !, 9 h, 28 h, 2 d, 1 w, 3 w, 2 mo, 6 mo"
    ),
    Kind.INSTALLATION: _parse_duration_column(
        "installation", "Installation", "1 d, 2 d, 4 d, 6 d, 2 w, 1 mo, 3 mo, 6 mo, 1 y, 10 y"
    ),
    Kind.ARTIFACT: _DEVICE_DURATIONS,
    Kind.LIMITED_AUTOMATON: _DEVICE_DURATIONS,
    Kind.TRUE_AUTOMATON: _DEVICE_DURATIONS,
    Kind.VEHICLE: _parse_duration_column(
        "vehicle", "Vehicle", "3 d, 5 d, 10 d, 3 w, 2 mo, 4 mo, 1 y, 10 y, 20 y, 50 y"
    ),
}
RULES = tuple(
    rule
    for column in dict.fromkeys(DURATIONS_BY_KIND.values())
    for cell in column
    for rule in (cell.amount, cell.unit)
)


def get_minutes_per_day(calendar: Calendar) -> int:
    return 60 * calendar.hours


def _get_minutes_per_unit(calendar: Calendar) -> tuple[int, ...]:
    day = get_minutes_per_day(calendar)
    return 1, 60, day, day * calendar.week, day * calendar.month, day * calendar.work_year


def get_build_minutes(
    kind: Kind, difficulty: int, calendar: Calendar, get_rule_value: RuleValueGetter
) -> int:
    """Return the work time for `kind` at `difficulty`. Difficulty 0 takes as long as difficulty 1."""
    cell = DURATIONS_BY_KIND[kind][max(difficulty, 1) - 1]
    return get_rule_value(cell.amount) * _get_minutes_per_unit(calendar)[get_rule_value(cell.unit)]


def format_duration(minutes: float, calendar: Calendar) -> str:
    """Format `minutes` in the largest unit that fits.

    Weeks are skipped, as their length varies by calendar.
    """
    for unit, size in reversed(list(zip(UNITS, _get_minutes_per_unit(calendar), strict=True))):
        fits = minutes >= size and (
            minutes % size == 0 or minutes >= size * MIN_FRACTIONAL_AMOUNTS.get(unit, inf)
        )
        if fits and unit != "week":
            return _format_rounded_amount(minutes / size, unit)
    return _format_rounded_amount(minutes, "minute")


def _format_rounded_amount(amount: float, unit: str) -> str:
    amount = round(amount, 1)
    return format_count(int(amount), unit) if amount == int(amount) else f"{amount} {unit}s"
