"""Builds the countdown text of an event's card from the forecast."""

from typing import NamedTuple

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count, format_list
from communities.rules.stats import STAT_NAMES
from downtime.models import Event, Task
from downtime.rules.events.kinds import Stage
from downtime.rules.tasks.general import STORES
from downtime.time.forecast import Strike, get_draft_forecast, get_forecast


class Countdown(NamedTuple):
    """`text` is what happens after `days_left`, and `ending` the community's end if that comes later."""

    days_left: int | None = None
    text: str = ""
    ending: str = ""


def get_countdown(game: Game, event: Event, stage: Stage) -> Countdown:
    """Return the forecast days until an open event's timer expires, and what happens then."""
    if stage.timer is None or event.due is None:
        return Countdown()
    forecast = get_forecast(game)
    strike, ending = forecast.strikes.get(event.pk), forecast.endings.get(event.community_id)
    if (day := strike.day if strike else forecast.preemptions.get(event.pk)) is None:
        return Countdown()
    # The forecast counts rolled stores at their lowest.
    is_earliest = stage.supply and game.first(Task, kind=STORES.key, community=event.community)

    def format_wait(until: int) -> str:
        return f"in {format_count(until - game.today, 'day')}{' at the soonest' if is_earliest else ''}"

    days_left = day - game.today
    if ending and ending.day == day and (stage.is_fatal or not strike):
        return Countdown(days_left, f"{ending.text} {format_wait(day)}")
    if strike is None:
        return Countdown(days_left, f"Relief Work is done {format_wait(day)}")
    text = (
        _format_ineffective_strike(strike, format_wait(day))
        or f"{stage.timer.resolution.label} {format_wait(day)}"
    )
    return Countdown(
        days_left, text, f"{ending.text} {format_wait(ending.day)}" if ending and stage.is_fatal else ""
    )


def get_draft_countdown(game: Game, draft: Event, stage: Stage) -> Countdown:
    """Return the text that says what the timer of `draft` would do if accepted today."""
    if (timer := stage.timer) is None:
        return Countdown()
    _, strike, ending = get_draft_forecast(game, draft)
    if strike is None:
        return Countdown(
            text=f"{ending.text} first, in {format_count(ending.day - game.today, 'day')}"
            if ending
            else str(timer)
        )
    wait = f"after {timer.first}"
    text = (
        f"{ending.text} {wait}"
        if ending and stage.is_fatal
        else _format_ineffective_strike(strike, wait) or str(timer)
    )
    delay = strike.day - timer.first.add_to(game.today, game.calendar)
    return Countdown(
        text=f"{text}. Stores add {format_count(delay, 'day')}" if delay and stage.supply else text
    )


def _format_ineffective_strike(strike: Strike, wait: str) -> str:
    """Describe a timer strike that changes no stat. Return "" for one that changes something."""
    values = format_list(
        f"{STAT_NAMES[stat]} stays at {value}" for stat, value in strike.unchanged_stats.items()
    )
    return f"It strikes {wait}, but {values}" if values else ""
