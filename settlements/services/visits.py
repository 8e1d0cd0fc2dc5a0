"""The party's visit to a settlement: arrival, actions and complications."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from campaigns.models import Row
from campaigns.persistence.game import Game
from campaigns.rules.dice import Dice
from campaigns.rules.dice_input import Faces, build_submitted_dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from settlements.models import SETTLEMENTS, District, Location, Party, Settlement, Trouble, VisitLogEntry
from settlements.rules import visit as rules
from settlements.rules.house_rules import FATIGUE_PER_REST, TENSION_POOL_SIZE, WATCHES_PER_DAY
from settlements.rules.roll_tables import RollTable
from settlements.rules.visit import Complication, Pace, TensionChange, VisitTime
from settlements.services import roll_tables, troubles


@dataclass(frozen=True)
class SubmittedFaces:
    """The faces of physical dice that the GM entered. An empty field is rolled by the server."""

    tension: Faces = ()
    complication: Faces = ()
    location: Faces = ()


NO_SUBMITTED_FACES = SubmittedFaces()


@dataclass(frozen=True)
class Visit:
    """The party in the settlement that it is visiting."""

    game: Game
    party: Party
    settlement: Settlement

    @property
    def time(self) -> VisitTime:
        """The party's day and watch, or the start of today if the calendar is later."""
        return max(VisitTime(self.party.day, self.party.watch), VisitTime(self.game.today))

    @property
    def watches(self) -> int:
        """The number of watches (units of visit time) in a day."""
        return self.game.get_rule_value(WATCHES_PER_DAY)

    @property
    def pool_size(self) -> int:
        """The number of dice at which the Tension Pool is full."""
        return self.game.get_rule_value(TENSION_POOL_SIZE)

    def compute_tension_change(self, pace: Pace) -> TensionChange:
        """Return how an action at `pace` would change the Tension Pool, without applying it."""
        return rules.compute_tension_change(
            self.party.tension, pace, haven=self.settlement.is_haven, pool_size=self.pool_size
        )

    def get_dice(self, label: str) -> Dice:
        """Return the keyed dice for the next roll named `label`."""
        return self.game.get_next_attempt_dice(label, "visit", label)


def find_current_visit(game: Game) -> Visit | None:
    """Return the current visit, or None if there is none or the viewer cannot see its settlement."""
    party = game.first(Party)
    if party and party.settlement and game.can_see(party.settlement):
        return Visit(game, party, party.settlement)
    return None


def start_visit(game: Game, settlement: Settlement) -> Visit:
    if settlement.draft:
        raise RuleViolationError(f"Keep {settlement} before the party visits it.")
    party = game.first(Party) or game.add(Party())
    if party.settlement != settlement:
        party.settlement, party.visits = settlement, party.visits + 1
        game.add_chronicle_entry(
            f"The party arrives in {settlement}.",
            "footprints",
            secret=settlement.is_secret,
            topic=SETTLEMENTS,
            subjects=[settlement, settlement.community],
        )
    return Visit(game, party, settlement)


def end_visit(visit: Visit) -> None:
    visit.party.settlement = None


def spend_watch(
    visit: Visit, pace: Pace, action: str, submitted_faces: SubmittedFaces = NO_SUBMITTED_FACES
) -> VisitLogEntry:
    """Spend a watch at `pace`, roll the Tension Pool if it is due, and return the log entry."""
    party = visit.party
    tension_change = visit.compute_tension_change(pace)
    visit_time = visit.time.advance_watch(visit.watches)
    party.day, party.watch, party.tension = visit_time.day, visit_time.watch, tension_change.pool
    submitted_dice = build_submitted_dice(submitted_faces.tension, tension_change.rolled, "tension")
    dice = submitted_dice or visit.get_dice("Tension Pool")
    faces = [dice.roll(6) for _ in range(tension_change.rolled)]
    log_entry = _add_log_entry(visit, action, faces="".join(map(str, faces)))
    if rules.is_complication(faces):
        _roll_and_apply_complication(visit, log_entry, submitted_faces)
    return log_entry


def rest_party(
    visit: Visit, action: str, submitted_faces: SubmittedFaces = NO_SUBMITTED_FACES
) -> VisitLogEntry:
    """Reduce the party's Fatigue, spend a watch, and return the log entry."""
    visit.party.fatigue = max(visit.party.fatigue - visit.game.get_rule_value(FATIGUE_PER_REST), 0)
    return spend_watch(visit, Pace.TIME_CONSUMING, action, submitted_faces)


def explore_location(
    visit: Visit, district: District | None, action: str, submitted_faces: SubmittedFaces = NO_SUBMITTED_FACES
) -> VisitLogEntry:
    """Spend a watch to discover a location in `district`, or in the outskirts if it is None."""
    game, locations = visit.game, visit.game.where(Location, settlement=visit.settlement)
    if district and sum(location.district == district for location in locations) >= district.capacity:
        raise RuleViolationError(
            f"{district} holds {format_count(district.capacity, 'location')}, and none is left to find.",
            "district",
        )
    kind, table = rules.roll_location(
        build_submitted_dice(submitted_faces.location, 2, "location") or visit.get_dice("Location")
    )
    used_entries = [row.text for row in (*locations, *game.where(District, settlement=visit.settlement))]
    text = roll_tables.roll_table_entry(game, table, visit.get_dice(table.label), used_entries)
    location = game.add(
        Location(
            settlement=visit.settlement, district=district, kind=kind.value, table=table.value, text=text
        )
    )
    log_entry = spend_watch(visit, Pace.TIME_CONSUMING, action, submitted_faces)
    log_entry.found, log_entry.kind = text, kind.value
    _add_subjects(log_entry, location, district)
    return log_entry


def trigger_complication(
    visit: Visit, action: str, submitted_faces: SubmittedFaces = NO_SUBMITTED_FACES
) -> VisitLogEntry:
    """Roll a complication at the GM's request, without spending a watch or changing the Tension Pool."""
    log_entry = _add_log_entry(visit, action)
    _roll_and_apply_complication(visit, log_entry, submitted_faces)
    return log_entry


@dataclass(frozen=True)
class VisitActionKind:
    """One button of the visit page.

    `perform` takes the visit and the keywords `action`, `submitted_faces` and, if `takes_district`,
    `district`.
    """

    default_description: str
    perform: Callable[..., VisitLogEntry]
    takes_district: bool = False


VISIT_ACTION_KINDS = {
    "slow": VisitActionKind("Took their time", partial(spend_watch, pace=Pace.TIME_CONSUMING)),
    "reckless": VisitActionKind("Acted recklessly", partial(spend_watch, pace=Pace.RECKLESS)),
    "explore": VisitActionKind("Explored", explore_location, takes_district=True),
    "rest": VisitActionKind("Rested", rest_party),
    "complication": VisitActionKind("Tempted fate", trigger_complication),
}


def _add_log_entry(visit: Visit, action: str, faces: str = "") -> VisitLogEntry:
    settlement = visit.settlement
    log_entry = VisitLogEntry(
        visit=visit.party.visits, action=action, faces=faces, secret=settlement.is_secret
    )
    log_entry.settlement_id, log_entry.settlement_name = settlement.pk, str(settlement)
    return visit.game.add(log_entry, subjects=[settlement, settlement.community])


def _add_subjects(log_entry: VisitLogEntry, *rows: Row | None) -> None:
    """Record that `log_entry` names each of `rows`."""
    log_entry.subjects += [str(row.pk) for row in rows if row]


def _roll_and_apply_complication(
    visit: Visit, log_entry: VisitLogEntry, submitted_faces: SubmittedFaces
) -> None:
    dice = build_submitted_dice(submitted_faces.complication, 1, "complication") or visit.get_dice(
        "Complication"
    )
    complication = rules.roll_complication(dice)
    log_entry.complication = complication.value
    log_entry.effect = _apply_complication(visit, log_entry, complication)


def _apply_complication(visit: Visit, log_entry: VisitLogEntry, complication: Complication) -> str:
    """Apply `complication` to the party or the settlement, and return its description."""

    def roll_entry(table: RollTable, *used_entries: str) -> str:
        return roll_tables.roll_table_entry(visit.game, table, visit.get_dice(table.label), used_entries)

    match complication:
        case Complication.EXHAUSTION:
            visit.party.fatigue += 1
            return f"The party's Fatigue rises to {visit.party.fatigue}."
        case Complication.ENVIRONMENT:
            visit.settlement.shift = roll_entry(RollTable.SHIFT, visit.settlement.shift)
            return visit.settlement.shift
        case Complication.EXPIRATION:
            trouble_text = _apply_expiration(visit.game, visit.settlement, log_entry)
            return f"Too much time has slipped by. {trouble_text}".strip()
        case Complication.SETBACK:
            return roll_entry(RollTable.ENCOUNTER)
        case Complication.SIGN:
            return roll_entry(RollTable.SIGHT)
        case Complication.ADVANTAGE:
            return "The moment passes, and no harm comes of it."


def _apply_expiration(game: Game, settlement: Settlement, log_entry: VisitLogEntry) -> str:
    """Advance the oldest trouble, or start one. Return the text for players, empty if it is secret."""
    if settlement.standing.abandoned:
        return ""
    trouble = game.first(Trouble, settlement=settlement)
    if trouble is None:
        trouble = troubles.start_trouble(game, settlement)
        text = f"A trouble shows itself. {trouble.text}"
    else:
        text = troubles.advance_trouble(game, trouble)
    if trouble.secret:
        return ""
    _add_subjects(log_entry, trouble)
    return text
