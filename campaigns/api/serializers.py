"""Converts a campaign and its chronicle entries to API schemas."""

from campaigns.api import schemas
from campaigns.models import ChronicleEntry
from campaigns.persistence.game import Game


def serialize_campaign(game: Game) -> schemas.Campaign:
    return schemas.Campaign(
        slug=game.slug,
        name=game.campaign.name,
        role=game.member.role if game.member else "",
        day=game.today,
        date=game.date,
        revision=game.campaign.revision,
        rule_sets=game.world.rule_sets,
    )


def serialize_chronicle_entry(game: Game, row: ChronicleEntry) -> schemas.ChronicleEntry:
    date = game.calendar.format_date(row.day)
    return schemas.ChronicleEntry(day=row.day, date=date, text=row.text, tone=row.tone, secret=row.is_secret)
