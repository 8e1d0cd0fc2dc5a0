"""Starting, advancing and ending troubles, and their effect on a settlement's standing."""

from dataclasses import replace

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_signed
from settlements.models import SETTLEMENTS, Location, Settlement, Trouble
from settlements.rules import trouble as rules
from settlements.rules.house_rules import MONTHLY_MARKS, STATUS_LIMIT
from settlements.rules.roll_tables import RollTable
from settlements.services import community_links, roll_tables

ICON = "triangle-alert"


def require_inhabited(settlement: Settlement) -> None:
    """Raise RuleViolationError if `settlement` is a draft or is abandoned."""
    if not is_inhabited(settlement):
        state = "has not been kept yet" if settlement.draft else "is abandoned"
        raise RuleViolationError(f"{settlement} {state}, so nothing can trouble it.")


def start_trouble(game: Game, settlement: Settlement, text: str = "", *, secret: bool = False) -> Trouble:
    """Create a trouble with `text`, or with an entry from the trouble table if `text` is empty."""
    require_inhabited(settlement)
    used_entries = [trouble.text for trouble in game.where(Trouble, settlement=settlement)]
    text = text or roll_tables.roll_table_entry(
        game,
        RollTable.TROUBLE,
        game.get_next_attempt_dice("Trouble", "trouble", settlement.serial),
        used_entries,
    )
    trouble = game.add(Trouble(settlement=settlement, text=text, secret=secret))
    _record_in_chronicle(game, f"Trouble comes to {settlement}. {text}", Tone.BAD, trouble)
    return trouble


def start_location_trouble(game: Game, location: Location) -> Trouble:
    """Start the trouble that `location` describes."""
    if game.first(Trouble, location=location):
        raise RuleViolationError(f"{location.settlement} has that trouble already.")
    trouble = start_trouble(game, location.settlement, location.text, secret=location.secret)
    trouble.location = location
    return trouble


def add_help(game: Game, trouble: Trouble) -> None:
    """Cancel one future mark of `trouble`."""
    require_inhabited(trouble.settlement)
    length = rules.get_track_length(trouble.settlement.tier, game.get_rule_value)
    if trouble.helped >= length:
        raise RuleViolationError(
            f"Help has cancelled the next {format_count(trouble.helped, 'mark')}, a whole track. "
            "If the trouble can do no more harm, abandon it."
        )
    trouble.track = replace(trouble.track, helped=trouble.helped + 1)


def impede_trouble(game: Game, trouble: Trouble) -> str:
    """Add a mark to `trouble` regardless of help, and return the chronicle text."""
    require_inhabited(trouble.settlement)
    return _apply_track(game, trouble, rules.add_mark(trouble.track))


def advance_trouble(game: Game, trouble: Trouble) -> str:
    """Add a mark to `trouble` unless help cancels it, and return the chronicle text."""
    return _apply_track(game, trouble, rules.advance_track(trouble.track))


def abandon_trouble(game: Game, trouble: Trouble) -> None:
    """Remove `trouble` as no longer harmful, and make its settlement stable again."""
    settlement = trouble.settlement
    _record_in_chronicle(game, f"“{trouble}” can no longer harm {settlement}.", Tone.GOOD, trouble)
    game.remove(trouble)
    if settlement.unstable:
        settlement.unstable = False
        _record_in_chronicle(game, f"{settlement} is stable again.", Tone.GOOD, settlement)


def record_abandonment(game: Game, settlement: Settlement) -> None:
    """Add the chronicle entry that `settlement` is abandoned."""
    _record_in_chronicle(game, f"{settlement} is abandoned.", Tone.BAD, settlement)


def apply_monthly_marks(game: Game) -> None:
    """On the first day of a month, advance each trouble of an inhabited settlement."""
    if not game.calendar.is_month_start(game.today):
        return
    for trouble in game.all(Trouble):
        for _ in range(game.get_rule_value(MONTHLY_MARKS)):
            if is_inhabited(trouble.settlement):
                advance_trouble(game, trouble)


def get_status_range(game: Game, settlement: Settlement) -> tuple[int, int]:
    """Return the allowed (minimum, maximum), widened to include a current status outside the limit."""
    limit = game.get_rule_value(STATUS_LIMIT)
    return min(-limit, settlement.status), max(limit, settlement.status)


def validate_status(game: Game, settlement: Settlement, status: int) -> None:
    """Raise RuleViolationError if the number `status` is outside the allowed range."""
    minimum, maximum = get_status_range(game, settlement)
    if not minimum <= status <= maximum:
        limit = game.get_rule_value(STATUS_LIMIT)
        raise RuleViolationError(
            f"Status runs from {format_signed(-limit)} to {format_signed(limit)}, "
            f"so it cannot be {format_signed(status)}.",
            "status",
        )


def is_inhabited(settlement: Settlement) -> bool:
    """Return whether `settlement` is neither a draft nor abandoned."""
    return not settlement.draft and not settlement.standing.abandoned


def _apply_track(game: Game, trouble: Trouble, track: rules.Track) -> str:
    """Store `track` on `trouble`, apply the effect if it is full, and return the chronicle text."""
    settlement = trouble.settlement
    length = rules.get_track_length(settlement.tier, game.get_rule_value)
    before, trouble.track = trouble.track, track
    if track.marks == before.marks:
        return _record_in_chronicle(game, f"Help holds back “{trouble}” in {settlement}.", Tone.GOOD, trouble)
    if not rules.is_filled(before, track, settlement.tier, game.get_rule_value):
        return _record_in_chronicle(
            game, f"“{trouble}” worsens in {settlement}: {track.marks} of {length}.", Tone.PLAIN, trouble
        )
    trouble.marks = 0
    cause = _record_in_chronicle(game, f"“{trouble}” comes to a head in {settlement}.", Tone.BAD, trouble)
    # The effect on the settlement is public even if the trouble is secret.
    effect = _record_in_chronicle(
        game, f"{settlement} {settlement.standing.format_full_track_effect()}.", Tone.BAD, settlement
    )
    new_standing = settlement.standing.apply_full_track()
    settlement.unstable = new_standing.unstable
    community_links.set_tier(game, settlement, new_standing.tier)
    return f"{cause} {effect}"


def _record_in_chronicle(game: Game, text: str, tone: Tone, subject: Trouble | Settlement) -> str:
    settlement = subject if isinstance(subject, Settlement) else subject.settlement
    subjects = [subject, settlement, settlement.community]
    game.add_chronicle_entry(
        text, ICON, tone=tone, secret=subject.is_secret, topic=SETTLEMENTS, subjects=subjects
    )
    return text
