"""A forecast as SVG polylines on a 100 × 100 square: solid for past exchanges, dashed for future ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from conflicts.rules.battle import Force, ForceKind, Outcome
from conflicts.rules.fight import Fight
from conflicts.rules.forecast import Forecast, get_pools_by_key

MAX_SERIES = 6
MAX_TICKS = 8
MAX_STALEMATE_STEPS = 12

type PoolsByKey = Mapping[str, Sequence[int]]


@dataclass(frozen=True)
class Series:
    label: str
    style: str
    past: str
    future: str
    # The x coordinate at which it reaches 0, as a percentage of the width.
    falls_at: float | None


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    ticks: list[tuple[float, int]]
    top: int
    now: float
    # The same data as table rows: an exchange number, and each series' value after it.
    rows: list[tuple[int, list[int | None]]]


def build_forecast_chart(
    forecast: Forecast, protected_force: Force, history: Sequence[PoolsByKey] = ()
) -> Chart:
    """Chart the pools of each force. `history` holds the pools at the start of each played exchange."""
    steps = forecast.steps[:MAX_STALEMATE_STEPS] if forecast.stalemate else forecast.steps
    frames: list[PoolsByKey] = [
        *history,
        get_pools_by_key(Fight(forecast.battle)),
        *(step.pools for step in steps),
    ]
    now, last = len(history), max(1, len(frames) - 1)
    lines = [
        (
            label,
            style,
            [_get_pool_value(forecast, force, pool, frame, number) for number, frame in enumerate(frames)],
        )
        for label, style, force, pool in _list_series_specs(forecast, protected_force)[:MAX_SERIES]
    ]
    top = max(level or 1 for _, _, levels in lines for level in levels)

    def compute_x(number: int) -> float:
        return round(100 * number / last, 1)

    def format_points(levels: list[int | None], numbers: range) -> str:
        plotted_values = [(number, level) for number in numbers if (level := levels[number]) is not None]
        return " ".join(
            f"{compute_x(number)},{100 - 100 * level / top:.1f}" for number, level in plotted_values
        )

    series = [
        Series(
            label,
            style,
            format_points(levels, range(now + 1)),
            format_points(levels, range(now, len(frames))),
            compute_x(levels.index(0)) if 0 in levels else None,
        )
        for label, style, levels in lines
    ]
    ticks = [(compute_x(number), number) for number in range(0, last + 1, ceil(last / MAX_TICKS))]
    rows = [(number, [levels[number] for _, _, levels in lines]) for number in range(len(frames))]
    return Chart(series, ticks, top, compute_x(now), rows)


def _list_series_specs(
    forecast: Forecast, protected_force: Force
) -> list[tuple[str, str, Force, int | None]]:
    """Return (label, style, force, pool index) for each series: `protected_force`, enemies, then allies.

    The pool index of another community is None, which means its lower pool.
    """
    series_specs: list[tuple[str, str, Force, int | None]] = [
        (f"{protected_force.name}: health", "health", protected_force, 0)
    ]
    if protected_force.kind is ForceKind.COMMUNITY:
        series_specs.append((f"{protected_force.name}: infrastructure", "infrastructure", protected_force, 1))
    others = [
        force
        for force in forecast.battle.forces
        if force.key != protected_force.key and force.kind is not ForceKind.DISASTER
    ]
    for number, force in enumerate(sorted(others, key=lambda force: force.side == protected_force.side)):
        is_community = force.kind is ForceKind.COMMUNITY
        label = f"{force.name}: lower pool" if is_community else force.name
        series_specs.append((label, f"other-{number}", force, None if is_community else 0))
    return series_specs


def _get_pool_value(
    forecast: Forecast, force: Force, pool: int | None, frame: PoolsByKey, number: int
) -> int | None:
    """Return the value of `pool` after exchange `number`, or None if `force` is absent then."""
    was_out = force.condition.outcome is not Outcome.STANDING
    exit_exchange = forecast.battle.played if was_out else forecast.exits.get(force.key, number)
    if force.key not in frame or not force.arrives - 1 <= number <= exit_exchange:
        return None
    return min(frame[force.key]) if pool is None else frame[force.key][pool]
