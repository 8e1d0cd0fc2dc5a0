"""A trouble's progress track, and what a full one does to the settlement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from campaigns.rules.house_rules import RuleValueGetter
from settlements.rules.house_rules import MONTHLY_MARKS, TRACK_LENGTHS
from settlements.rules.sizes import ABANDONED_TIER, format_tier


@dataclass(frozen=True)
class SettlementStanding:
    tier: int
    unstable: bool = False

    @property
    def abandoned(self) -> bool:
        return self.tier == ABANDONED_TIER

    def apply_full_track(self) -> SettlementStanding:
        """Return the standing after a track fills: unstable, and one tier lower if it already was."""
        return SettlementStanding(self.tier - 1 if self.unstable else self.tier, unstable=True)

    def format_full_track_effect(self) -> str:
        """Return the verb phrase for what the next full track does, such as "becomes unstable"."""
        after = self.apply_full_track()
        if not self.unstable:
            return "becomes unstable"
        return "is abandoned" if after.abandoned else f"falls to {format_tier(after.tier)}"


@dataclass(frozen=True)
class Track:
    marks: int = 0
    helped: int = 0  # the number of future marks that help cancels


def get_track_length(tier: int, get_rule_value: RuleValueGetter) -> int:
    """Return the number of marks that fill a trouble's track in a settlement of `tier`."""
    return get_rule_value(TRACK_LENGTHS[max(tier, 0)])


def is_haven(status: int, tier: int) -> bool:
    """Return whether time spent there adds no tension: `status` 0 or more, not abandoned."""
    return status >= 0 and tier != ABANDONED_TIER


def advance_track(track: Track) -> Track:
    """Return `track` with one more mark, or with one help consumed if it has any."""
    return replace(track, helped=track.helped - 1) if track.helped else add_mark(track)


def add_mark(track: Track) -> Track:
    """Return `track` with one more mark, regardless of help."""
    return replace(track, marks=track.marks + 1)


def is_filled(before: Track, after: Track, tier: int, get_rule_value: RuleValueGetter) -> bool:
    """Return whether the step from `before` to `after` added a mark that fills the track."""
    return after.marks > before.marks and after.marks >= get_track_length(tier, get_rule_value)


@dataclass(frozen=True)
class TrackForecast:
    """When a track next fills, and what that does. `threat` is empty if the place is abandoned first."""

    months: int | None
    threat: str


def forecast_tracks(
    standing: SettlementStanding, tracks: Sequence[Track], get_rule_value: RuleValueGetter
) -> list[TrackForecast]:
    """Simulate one settlement's `tracks` together: each that fills changes the tier for the others."""
    if not (monthly_marks := get_rule_value(MONTHLY_MARKS)):
        return [TrackForecast(None, standing.format_full_track_effect()) for _ in tracks]
    current, forecasts, months = list(tracks), dict[int, TrackForecast](), 0
    while len(forecasts) < len(tracks) and not standing.abandoned:
        months += 1
        for index, _ in product(range(len(tracks)), range(monthly_marks)):
            before, current[index] = current[index], advance_track(current[index])
            if not standing.abandoned and is_filled(before, current[index], standing.tier, get_rule_value):
                forecasts.setdefault(index, TrackForecast(months, standing.format_full_track_effect()))
                standing, current[index] = standing.apply_full_track(), replace(current[index], marks=0)
    return [forecasts.get(index, TrackForecast(None, "")) for index in range(len(tracks))]
