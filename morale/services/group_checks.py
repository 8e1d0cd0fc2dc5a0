"""Rolls a group's Fed, Clothed and Morale checks, on request or as time advances."""

from campaigns.models import DESTINY, Tone
from campaigns.persistence.game import Game
from campaigns.registry import TerminalCondition
from campaigns.rules.dice import Dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from morale.models import Check, Circumstance, Group, Person
from morale.rules import cadence, checks
from morale.rules.checks import CheckResult, Outcome, Term
from morale.rules.departures import FAILURES_TO_DISSOLVE
from morale.rules.roles import COMMUNITY_SIZE
from morale.rules.worksheet import SUPPLY_ROLES, CheckSetup, CheckType, Worksheet
from morale.services import departures
from morale.services.membership import Roster, add_morale_chronicle_entry, get_roster
from morale.services.reconciliation import reconcile_groups

MAX_STORED_CHECKS = 10
CHECK_ICONS = {CheckType.FED: "wheat", CheckType.CLOTHED: "shirt", CheckType.MORALE: "flame"}


def get_check_team(members: Roster, need: CheckType) -> list[Person]:
    """Return who makes the check: leaders for Morale, or the PCs and apprentices assigned."""
    if need is CheckType.MORALE:
        return members.leaders
    return [person for person in members.members if person.pitches_in == need and person.patron]


def build_worksheet(game: Game, members: Roster, leader: Person | None = None) -> Worksheet:
    """Return the group's worksheet. If `leader` is given, that person alone makes the Morale Check."""
    group = members.group
    teams = {need: get_check_team(members, need) for need in CheckType} | (
        {CheckType.MORALE: [leader]} if leader else {}
    )
    setups = {
        need: CheckSetup(
            [member.talents for member in teams[need]],
            *group.get_attribute_and_skill(need),
            _build_circumstance_terms(game, group, need),
        )
        for need in CheckType
    }
    return Worksheet(
        members.size,
        members.worker_counts,
        setups,
        game.get_rule_value,
        group.last_outcome,
        group.supply_outcomes,
    )


def _build_circumstance_terms(game: Game, group: Group, need: CheckType) -> list[Term]:
    """Return the GM's modifiers to `need`. Those hidden from the viewer are summed as "Other"."""
    rows = game.where(Circumstance, group=group, need=need)
    terms = [Term(row.label, row.amount, "Secret" if row.secret else "") for row in rows if game.can_see(row)]
    hidden = sum(row.amount for row in rows if not game.can_see(row))
    return [*terms, Term("Other", hidden)] if hidden else terms


def is_suspended(game: Game, group: Group) -> bool:
    """Return whether the fate of the group's community stops its checks.

    A fate other than abandonment does so only under Destiny, whose rules can end it.
    """
    return group.is_abandoned or bool(
        group.community and group.community.fate and game.is_rule_set_enabled(DESTINY)
    )


def get_next_check_day(game: Game, group: Group) -> int | None:
    if group.check_period_start is None or group.is_dissolving or is_suspended(game, group):
        return None
    return cadence.compute_next_check_day(
        group.check_period_start,
        game.calendar,
        game.get_rule_value,
        beside_destiny=game.is_rule_set_enabled(DESTINY),
    )


def _is_check_due(game: Game, group: Group) -> bool:
    return (due := get_next_check_day(game, group)) is not None and due <= game.today


def run_morale_phase(game: Game) -> None:
    """Accept overdue departures and roll each Morale Check that is due today."""
    departures.accept_overdue_departures(game)
    # A forecast rolls no dice, and an assumed outcome would be mistaken for a real one.
    if game.is_forecast:
        return
    if any(_is_check_due(game, group) for group in game.all(Group)):
        reconcile_groups(game)
    for group in game.all(Group):
        if is_suspended(game, group):
            if group.is_community:
                group.check_period_start = game.today
        elif _is_check_due(game, group):
            roll_group_check(game, group, CheckType.MORALE)
        elif get_next_check_day(game, group) is None:
            departures.create_escape_departure(game, group)


def roll_group_check(
    game: Game, group: Group, need: CheckType, entered_dice: Dice | None = None
) -> CheckResult:
    """Roll the check `need`. A Morale Check first rolls Fed and Clothed if they are still unrolled."""
    if group.is_abandoned:
        raise RuleViolationError(f"{group} is abandoned, so it has no morale to check.")
    if not group.is_community:
        members = format_count(get_roster(game, group).size, "person", "people")
        raise RuleViolationError(f"{group} has {members}, and checks begin at {COMMUNITY_SIZE}.")
    if group.is_dissolving:
        raise RuleViolationError(f"{group} is dissolving. Only a check to keep a remnant is left.")
    if need in group.supply_outcomes:
        raise RuleViolationError(
            f"{need.capitalize()} has been rolled for this check: {group.supply_outcomes[need].label}."
        )
    for supply in SUPPLY_ROLES if need is CheckType.MORALE else ():
        if supply not in group.supply_outcomes:
            roll_group_check(game, group, supply)

    faces = checks.roll_2d6(entered_dice or _get_check_dice(game, group, f"{need.capitalize()} Check", need))
    result = CheckResult(faces, build_worksheet(game, get_roster(game, group)).compute_modifier(need))
    add_morale_chronicle_entry(
        game,
        group,
        f"{need.capitalize()} Check in {group}: {result}.",
        CHECK_ICONS[need],
        _get_outcome_tone(result.outcome),
    )
    if need is CheckType.MORALE:
        _apply_morale_result(game, group, result)
    else:
        setattr(group, need, result.outcome)
    for spent in game.where(Circumstance, group=group, need=need, lasting=False):
        game.remove(spent)
    return result


def roll_remnant_check(
    game: Game, group: Group, leader: Person, entered_dice: Dice | None = None
) -> CheckResult:
    """Roll `leader`'s one attempt to keep a remnant of the dissolving `group`."""
    if not group.is_dissolving:
        raise RuleViolationError(f"{group} is not dissolving.")
    if leader.has_rallied:
        raise RuleViolationError(f"{leader} has tried already.", "leader")
    faces = checks.roll_2d6(
        entered_dice or _get_check_dice(game, group, "Check to keep a remnant", f"rally/{leader.serial}")
    )
    result = CheckResult(
        faces, build_worksheet(game, get_roster(game, group), leader).compute_modifier(CheckType.MORALE)
    )
    leader.has_rallied = True
    text = f"{leader} tries to hold some of {group} together: {result}."
    add_morale_chronicle_entry(game, group, text, "flag", _get_outcome_tone(result.outcome), [leader])
    if result.outcome.succeeded:
        departures.keep_remnant(game, group, result.outcome)
        _record_check(game, group, result)
    return result


def list_remnant_leaders(members: Roster) -> list[Person]:
    """Return the leaders and PCs who have not yet tried to keep a remnant."""
    return [person for person in members.members if (person.leads or person.is_pc) and not person.has_rallied]


def _get_check_dice(game: Game, group: Group, label: str, subject: str) -> Dice:
    return game.get_dice(f"{label}, {group}", "morale", group.serial, group.checks_made, subject)


def _get_outcome_tone(outcome: Outcome) -> Tone:
    return Tone.GOOD if outcome.succeeded else Tone.BAD


def _apply_morale_result(game: Game, group: Group, result: CheckResult) -> None:
    """Record a Morale Check, update the failure count, and start departures or dissolution."""
    _record_check(game, group, result)
    group.failures = 0 if result.outcome.succeeded else group.failures + 1
    if group.is_dissolving:
        # Keep the Fed and Clothed outcomes, which also apply to a check to keep a remnant.
        departures.start_dissolution(game, group)
        return
    group.fed = group.clothed = ""
    departures.create_departures_after_check(game, group, result.outcome)
    if group.failures == FAILURES_TO_DISSOLVE - 1:
        text = (
            f"{group} has had {format_count(group.failures, 'failure')} in a row. One more will dissolve it."
        )
        add_morale_chronicle_entry(game, group, text, "triangle-alert", Tone.BAD)


def _record_check(game: Game, group: Group, result: CheckResult) -> None:
    """Store `result` as the latest Morale Check, prune old ones and restart the check period."""
    first, second = result.faces
    game.add(Check(group=group, day=game.today, first=first, second=second, modifier=result.modifier))
    for old in game.where(Check, group=group)[:-MAX_STORED_CHECKS]:
        game.remove(old)
    group.mood, group.check_period_start = result.outcome, game.today
    group.checks_made += 1


def get_dissolution_endings(game: Game) -> set[TerminalCondition]:
    """Return a `TerminalCondition` for each group that is dissolving."""
    return {
        TerminalCondition(f"{group} dissolves", group.is_secret, group)
        for group in game.all(Group)
        if group.is_dissolving
    }
