"""Changes to a campaign's name and calendar."""

from dataclasses import asdict

from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.registry import AFTER_CALENDAR_CHANGE
from campaigns.rules.calendar import Calendar


def rename_campaign(game: Game, name: str) -> None:
    """Store `name` immediately. It is not a game row's value, so it has no ledger entry."""
    game.campaign.name = name
    game.campaign.save(update_fields=["name"])
    ledger.increment_revision(game.campaign)


def set_calendar(game: Game, calendar: Calendar) -> str:
    """Replace the campaign's calendar, convert stored day counts, and return the ledger summary."""
    previous_calendar = game.calendar
    game.world.calendar = {**asdict(calendar), "month_names": list(calendar.month_names)}
    del game.calendar
    for convert_days in AFTER_CALENDAR_CHANGE:
        convert_days(game, previous_calendar)
    return "Changed the calendar"
