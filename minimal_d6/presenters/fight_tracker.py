"""View models of the current fight and of past fights, for one viewer."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min, QuerySet

from campaigns.persistence.game import Game
from minimal_d6.models import Enemy, Fight, FightLogEntry, Sheet
from minimal_d6.services import fights, health
from minimal_d6.services.health import Fighter, Health

MAX_LOG_LINES = 10


@dataclass(frozen=True)
class FighterStatus:
    fighter: Fighter
    health: Health

    @property
    def is_enemy(self) -> bool:
        return isinstance(self.fighter, Enemy)


@dataclass(frozen=True)
class FightTracker:
    fight: Fight
    lines: list[FighterStatus]
    acting: Fighter | None
    bystanders: list[Sheet]
    log: list[FightLogEntry]

    @property
    def outcome(self) -> str:
        """The sentence that names the defeated side, or an empty string. Secret enemies do not count."""
        for is_enemy, side in ((True, "enemy"), (False, "character")):
            revealed_statuses = [
                status
                for status in self.lines
                if status.is_enemy == is_enemy and not status.fighter.is_secret
            ]
            if revealed_statuses and not any(status.health.left for status in revealed_statuses):
                return f"Every {side} is taken out."
        return ""


def build_fighter_status(game: Game, fighter: Fighter) -> FighterStatus:
    return FighterStatus(fighter, health.compute_health(game, fighter))


def build_fight_tracker(game: Game) -> FightTracker | None:
    """Return the current fight's turn order, health and recent log, or None between fights."""
    if (fight := fights.find_current_fight(game)) is None:
        return None
    return FightTracker(
        fight,
        [
            build_fighter_status(game, fighter)
            for fighter in fights.list_fighters(game)
            if game.can_see(fighter)
        ],
        fights.find_active_fighter(game),
        game.where(Sheet, turn_position=0),
        list(game.query_history(FightLogEntry).filter(fight=fight.number)[:MAX_LOG_LINES]),
    )


def get_past_fights(game: Game) -> QuerySet[FightLogEntry, Any]:
    """Return `fight`, `first_day` and `line_count` for each finished fight with a log, newest first."""
    log_entries = game.query_history(FightLogEntry)
    if fight := fights.find_current_fight(game):
        log_entries = log_entries.exclude(fight=fight.number)
    return (
        log_entries.values("fight").annotate(first_day=Min("day"), line_count=Count("pk")).order_by("-fight")
    )
