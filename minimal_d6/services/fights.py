"""The current fight's participants, turn order and log."""

from operator import attrgetter

from campaigns.models import Row
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from minimal_d6.models import Enemy, Fight, FightLogEntry, Sheet
from minimal_d6.services import health
from minimal_d6.services.health import Fighter

MAX_ENEMIES = 50


def find_current_fight(game: Game) -> Fight | None:
    fight = game.first(Fight)
    return fight if fight and fight.round else None


def require_current_fight(game: Game) -> Fight:
    """Return the fight that is under way, or raise a `RuleViolationError`."""
    if fight := find_current_fight(game):
        return fight
    raise RuleViolationError("No fight is under way.")


def list_fighters(game: Game) -> list[Fighter]:
    """Return the fighters in turn order, including secret enemies."""
    fighters: list[Fighter] = [*game.all(Sheet), *game.all(Enemy)]
    return sorted((fighter for fighter in fighters if fighter.turn_position), key=attrgetter("turn_position"))


def list_standing_fighters(game: Game) -> list[Fighter]:
    """Return the revealed fighters with health left, who take turns and can be attacked."""
    return [
        fighter
        for fighter in list_fighters(game)
        if not fighter.is_secret and health.compute_health(game, fighter).left
    ]


def find_active_fighter(game: Game) -> Fighter | None:
    """Return the fighter whose turn it is, or None."""
    fight = find_current_fight(game)
    return next(
        (
            fighter
            for fighter in list_standing_fighters(game)
            if fight and fighter.turn_position == fight.turn
        ),
        None,
    )


def start_fight(game: Game) -> Fight:
    """Start a fight, with the characters who are present first in the turn order."""
    if find_current_fight(game):
        raise RuleViolationError("A fight is under way already.")
    fight = game.first(Fight) or game.add(Fight())
    fight.number, fight.round, fight.turn = fight.number + 1, 1, 0
    for sheet in game.all(Sheet):
        if sheet.character.present:
            add_fighter(game, sheet)
    return fight


def add_fighter(game: Game, fighter: Fighter) -> None:
    """Put `fighter` last in the turn order, unless it already has a position."""
    require_current_fight(game)
    fighter.turn_position = (
        fighter.turn_position or max((other.turn_position for other in list_fighters(game)), default=0) + 1
    )


def add_enemy(game: Game, enemy: Enemy) -> None:
    if len(game.all(Enemy)) >= MAX_ENEMIES:
        raise RuleViolationError(
            f"A fight holds up to {MAX_ENEMIES} enemies.", "count", code="too_many_enemies"
        )
    add_fighter(game, game.add(enemy))


def require_turn(game: Game, fighter: Fighter) -> None:
    """Raise a `RuleViolationError` unless it is the turn of `fighter`."""
    require_current_fight(game)
    if (active_fighter := find_active_fighter(game)) != fighter:
        raise RuleViolationError(f"It is {active_fighter or 'nobody'}'s turn, not {fighter}'s.")


def require_turn_if_fighting(game: Game, fighter: Fighter) -> None:
    if fighter.turn_position:
        require_turn(game, fighter)


def give_turn(game: Game, fighter: Fighter) -> None:
    """Make it the turn of `fighter`, without changing the turn order or the round."""
    fight = require_current_fight(game)
    if fighter not in list_standing_fighters(game):
        raise RuleViolationError(f"{fighter} is not up and fighting, so cannot take a turn.")
    fight.turn = fighter.turn_position


def advance_turn(game: Game) -> None:
    """Pass the turn to the next standing fighter, starting a new round after the last."""
    fight = require_current_fight(game)
    positions = [fighter.turn_position for fighter in list_standing_fighters(game)]
    if later_positions := [position for position in positions if position > fight.turn]:
        fight.turn = later_positions[0]
    elif positions:
        fight.turn, fight.round = positions[0], fight.round + 1


def skip_vacant_turn(game: Game) -> None:
    """Advance the turn if no standing fighter holds the current position."""
    if find_current_fight(game) and not find_active_fighter(game):
        advance_turn(game)


def move_fighter_earlier(game: Game, fighter: Fighter) -> None:
    """Swap `fighter` with the previous one in the turn order. The turn stays at its position."""
    if earlier_fighters := [
        other for other in list_fighters(game) if other.turn_position < fighter.turn_position
    ]:
        fighter.turn_position, earlier_fighters[-1].turn_position = (
            earlier_fighters[-1].turn_position,
            fighter.turn_position,
        )


def end_fight(game: Game) -> None:
    """End the current fight, remove every enemy and clear the turn order."""
    require_current_fight(game).round = 0
    for enemy in game.all(Enemy):
        game.remove(enemy)
    for sheet in game.all(Sheet):
        sheet.turn_position = 0


def get_subjects(*rows: Row) -> list[Row]:
    """Return `rows` as the subjects of a history row. A sheet is named by its character."""
    return [row.character if isinstance(row, Sheet) else row for row in rows]


def add_log_entry(game: Game, text: str, *rows: Row, landed: bool = True) -> str:
    """Add `text` to the log of the current fight, if any. `rows` are those that it names."""
    if fight := find_current_fight(game):
        game.add(FightLogEntry(fight=fight.number, text=text, landed=landed), subjects=get_subjects(*rows))
    return text
