"""Recording one exchange, and formatting the record for a viewer who may not know of every force."""

from collections.abc import Iterator, Mapping
from typing import NotRequired, TypedDict

from campaigns.rules.text_formatting import format_list
from conflicts.rules.battle import Outcome
from conflicts.rules.fight import Fight, Hit
from conflicts.rules.fighter import Fighter

type ForceNames = Mapping[str, str]


class ExchangeRecord(TypedDict):
    """The result of one exchange. Forces appear by key, so the log can name those revealed later."""

    arrived: list[str]
    hits: list[tuple[str | None, str, int, int, int, int]]
    before: dict[str, tuple[int, int]]
    after: dict[str, tuple[int, int]]
    outcomes: dict[str, Outcome]
    parting: list[str]
    reports: dict[str, str]
    # Health and infrastructure restored before the damage. Without it, only the net change is known.
    restored: NotRequired[dict[str, tuple[int, int]]]


class LogLine(TypedDict):
    text: str
    icon: str
    tone: str


class ActionRecord(TypedDict):
    """A PC action's log line, shown only to viewers who can see the force with the key `target`."""

    target: str | None
    line: LogLine


class ExchangeLog(TypedDict):
    """The log lines of the exchange with this `number`."""

    number: int
    lines: list[LogLine]


def build_log_line(text: str, icon: str, tone: str = "plain") -> LogLine:
    return LogLine(text=text, icon=icon, tone=tone)


def play_and_record_exchange(fight: Fight) -> ExchangeRecord:
    """Play the next exchange of `fight` and return its record."""
    present, before = fight.present, _get_pools_by_key(fight.present)
    restored = {fighter.key: fighter.restored_points for fighter in present if any(fighter.restored_points)}
    hits = fight.play_exchange()
    standing_keys = {key for key, fighter in fight.fighters.items() if fighter.outcome is Outcome.STANDING}
    return ExchangeRecord(
        arrived=[fighter.key for fighter in present if fighter.force.arrives == fight.played > 1],
        hits=list(hits),
        before=before,
        after=_get_pools_by_key(present),
        outcomes={
            fighter.key: fighter.outcome for fighter in present if fighter.outcome is not Outcome.STANDING
        },
        parting=[fighter.key for fighter in present if fighter.parting],
        reports={
            fighter.key: fighter.force.reports_to
            for fighter in present
            if fighter.reported and fighter.force.reports_to and fighter.force.reports_to in standing_keys
        },
        restored=restored,
    )


def _get_pools_by_key(fighters: list[Fighter]) -> dict[str, tuple[int, int]]:
    return {fighter.key: (fighter.health, fighter.infrastructure) for fighter in fighters}


def format_exchange_record(record: ExchangeRecord, names: ForceNames) -> list[LogLine]:
    """Return the log lines for `record`.

    Only forces in `names` are named, but the totals include damage from the others.
    """
    lines = [
        build_log_line(f"{names[key]} joined the fight.", "flag") for key in record["arrived"] if key in names
    ]
    lines += _iter_damage_lines(record, names)
    for key, name in names.items():
        if key in record["outcomes"]:
            outcome = Outcome(record["outcomes"][key])
            icon, tone = ("skull", "bad") if outcome.is_fall else ("log-out", "warn")
            lines.append(build_log_line(f"{name} {outcome.past_tense}.", icon, tone))
        if key in record["parting"]:
            lines.append(build_log_line(f"{name} began to retreat.", "footprints", "warn"))
        if (ally := record["reports"].get(key, "")) in names:
            lines.append(
                build_log_line(f"{name} reported to {names[ally]}: +1 effective rank.", "telescope", "warn")
            )
    return lines or [build_log_line("No blow landed.", "hourglass")]


def _get_restored_points(record: ExchangeRecord, key: str) -> list[int]:
    """Return the health and infrastructure that the force with `key` regained."""
    before, after = record["before"].get(key, (0, 0)), record["after"].get(key, (0, 0))
    restored = record.get("restored", {}).get(key, (0, 0))
    return [max(points, end - start) for start, points, end in zip(before, restored, after, strict=True)]


def get_losses(record: ExchangeRecord, key: str) -> list[int]:
    """Return the health and infrastructure that the force with `key` lost, apart from what it regained."""
    before, after = record["before"].get(key, (0, 0)), record["after"].get(key, (0, 0))
    restored = _get_restored_points(record, key)
    return [start + points - end for start, points, end in zip(before, restored, after, strict=True)]


def _format_points(points: list[int]) -> str:
    """Format a (health, infrastructure) pair, such as "2 health and 1 infrastructure"."""
    pools = zip(points, ("health", "infrastructure"), strict=True)
    return format_list(f"{amount} {pool}" for amount, pool in pools if amount)


def _iter_damage_lines(record: ExchangeRecord, names: ForceNames) -> Iterator[LogLine]:
    hits = [Hit(*hit) for hit in record["hits"]]
    for key, name in names.items():
        visible_hits = [hit for hit in hits if hit.target == key and hit.attacker in names]
        losses_text = _format_points(get_losses(record, key))
        # A force whose whole share Armor stopped is not a cause of the loss.
        causes = (
            [hit for hit in visible_hits if hit.health or hit.infrastructure] if losses_text else visible_hits
        )
        attackers = format_list(names[hit.attacker] for hit in causes if hit.attacker)
        blocked = sum(hit.blocked for hit in visible_hits)
        armor_text = f" Armor stopped {blocked}." if blocked else ""
        if regained := _format_points(_get_restored_points(record, key)):
            yield build_log_line(f"{name} regained {regained}.", "heart", "good")
        if losses_text:
            yield build_log_line(
                f"{name} lost {losses_text}{f' to {attackers}' if attackers else ''}.{armor_text}", "swords"
            )
        elif visible_hits:
            yield build_log_line(f"{name} held off {attackers}.{armor_text}", "shield")
