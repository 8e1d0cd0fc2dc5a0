"""Creates and resolves pending departures. A GM accepts each one, and may stop some of its leavers."""

from collections.abc import Collection

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from communities.services.places import dissolve_place
from morale.models import Departure, Group, Person
from morale.rules import departures
from morale.rules.checks import Outcome
from morale.rules.departures import AUTO_ACCEPT_DEPARTURES, FAILURES_TO_DISSOLVE, LEAVING_PERCENTAGES
from morale.rules.recruitment import Commitment
from morale.rules.roles import COMMUNITY_SIZE
from morale.services.membership import (
    add_morale_chronicle_entry,
    get_roster,
    move_person,
    remove_unnamed_members,
)

Reason = Departure.Reason


def list_named_leavers(game: Game, departure: Departure) -> list[Person]:
    return game.where(Person, departure=departure)


def count_leavers(game: Game, departure: Departure) -> int:
    return departure.unnamed + len(list_named_leavers(game, departure))


def create_departures_after_check(game: Game, group: Group, outcome: Outcome) -> None:
    """Create the pending departures from expired commitments and from a failed `outcome`."""
    people = get_roster(game, group)
    # Those who were leaving already are not counted again, so a GM's delay does not change the share.
    size = people.size - sum(count_leavers(game, pending) for pending in game.where(Departure, group=group))
    _resolve_commitments(game, group, [npc for npc in people.npcs if not npc.departure_id], outcome)
    if pending := _create_departure(
        game, group, Reason.MORALE, departures.compute_leaver_count(outcome, max(size, 0))
    ):
        share, count = LEAVING_PERCENTAGES[outcome], count_leavers(game, pending)
        text = f"{group} stands to lose {share}%: {count:,} will leave unless they are stopped."
        add_morale_chronicle_entry(game, group, text, "footprints", Tone.BAD)


def _resolve_commitments(game: Game, group: Group, npcs: list[Person], outcome: Outcome) -> None:
    """Make watching recruits firm after a success, and create a departure for expired ones."""
    leaving_npcs = [npc for npc in npcs if not Commitment(npc.commitment).is_retained_after(outcome)]
    for npc in npcs:
        if npc.commitment == Commitment.WATCHING and npc not in leaving_npcs:
            npc.commitment = Commitment.FIRM
            text = f"{npc} has seen enough, and commits to {group}."
            add_morale_chronicle_entry(game, group, text, "heart-handshake", Tone.GOOD, [npc])
    _create_term_departure(game, group, leaving_npcs)


def create_escape_departure(game: Game, group: Group) -> None:
    """Create a departure for escaping conscripts. It is used when no Morale Check is scheduled."""
    unwilling = game.where(Person, group=group, commitment=Commitment.ESCAPING)
    _create_term_departure(game, group, [npc for npc in unwilling if not npc.departure_id])


def _create_term_departure(game: Game, group: Group, leaving_npcs: list[Person]) -> None:
    """Create a pending departure for `leaving_npcs`, whose temporary commitment has ended."""
    if leaving_npcs:
        pending = game.add(Departure(group=group, reason=Reason.TERM, day=game.today))
        for npc in leaving_npcs:
            npc.departure = pending
        text = f"{format_list(map(str, leaving_npcs))} will leave {group} unless stopped."
        add_morale_chronicle_entry(game, group, text, "footprints", Tone.BAD, leaving_npcs)


def _create_departure(game: Game, group: Group, reason: Departure.Reason, count: int) -> Departure | None:
    """Create a departure of up to `count` NPCs who are not yet leaving: newest first, leaders last."""
    pending_departures = game.where(Departure, group=group)
    crowd = {
        bond: max(0, n - sum(pending.crowd[bond] for pending in pending_departures))
        for bond, n in group.crowd.items()
    }
    staying = [npc for npc in get_roster(game, group).npcs if not npc.departure_id]
    staying.sort(key=lambda npc: (npc.leads, -npc.serial))
    selection = departures.select_leavers(count, [npc.standing for npc in staying], crowd)
    if not (selection.named or selection.unnamed or reason is Reason.DISSOLUTION):
        return None
    pending = game.add(Departure(group=group, reason=reason, day=game.today))
    pending.set_counts(selection.unnamed)
    for index in selection.named:
        staying[index].departure = pending
    return pending


def remove_departures(game: Game, group: Group) -> None:
    """Discard the pending departures of `group`, without removing any member."""
    for pending in game.where(Departure, group=group):
        game.remove(pending)


def start_dissolution(game: Game, group: Group) -> None:
    """Replace the pending departures of `group` with one that includes every NPC."""
    remove_departures(game, group)
    people = get_roster(game, group)
    _create_departure(game, group, Reason.DISSOLUTION, people.npc_count)
    for person in people.members:
        person.has_rallied = False
    text = f"{group} comes apart after {FAILURES_TO_DISSOLVE} failures in a row. A remnant may yet be kept."
    add_morale_chronicle_entry(game, group, text, "split", Tone.BAD)


def keep_remnant(game: Game, group: Group, outcome: Outcome) -> None:
    """End the dissolution. A share of the NPCs stays, and the rest form a pending departure."""
    people = get_roster(game, group)
    remnant_size = min(
        people.npc_count, departures.compute_remnant_size(outcome, people.size, game.get_rule_value)
    )
    remove_departures(game, group)
    _create_departure(game, group, Reason.MORALE, people.npc_count - remnant_size)
    _restart_checks(game, group)
    add_morale_chronicle_entry(
        game,
        group,
        f"A remnant of {format_count(remnant_size, 'NPC')} stays with {group}.",
        "flag",
        Tone.GOOD,
    )


def _restart_checks(game: Game, group: Group) -> None:
    group.check_period_start = game.today
    group.reset_morale()


def accept_departure(
    game: Game, departure: Departure, stopped: Collection[Person] = (), stopped_unnamed: int = 0
) -> str:
    """Remove the leavers from their group, except those stopped, who stay for good.

    Return the chronicle text.
    """
    group = departure.group
    if stopped_unnamed > departure.unnamed:
        leaving = format_count(departure.unnamed, "unnamed person is", "unnamed people are")
        raise RuleViolationError(f"Only {leaving} leaving.", "stopped_unnamed")
    size = get_roster(game, group).size
    named = [person for person in list_named_leavers(game, departure) if person not in stopped]
    for person in named:
        move_person(person, None)
        person.last_answer = "left their last group."
    for person in stopped:
        person.commitment = Commitment.FIRM
    remove_unnamed_members(
        group, departures.select_leavers(departure.unnamed - stopped_unnamed, [], departure.crowd).unnamed
    )
    game.remove(departure)

    departed_count = size - get_roster(game, group).size
    text = _describe_departure(group, departed_count, named, len(stopped) + stopped_unnamed)
    add_morale_chronicle_entry(
        game, group, f"{text}.", "footprints", Tone.BAD if departed_count else Tone.GOOD, named
    )
    if departure.is_final:
        _restart_checks(game, group)
        if group.community and size - departed_count < COMMUNITY_SIZE:
            dissolve_place(group.community)
            add_morale_chronicle_entry(
                game, group, f"{group} has dissolved, and is abandoned.", "skull", Tone.BAD
            )
    return text


def stop_all_leavers(game: Game, departure: Departure) -> str:
    """Resolve `departure` with everyone staying, and return the chronicle text."""
    return accept_departure(game, departure, list_named_leavers(game, departure), departure.unnamed)


def _describe_departure(group: Group, departed_count: int, named: list[Person], stopped_count: int) -> str:
    if not departed_count:
        return f"Nobody left {group} after all"
    others = [format_count(departed_count - len(named), "other")] if departed_count > len(named) else []
    subject = (
        format_list([*map(str, named), *others])
        if named
        else format_count(departed_count, "person", "people")
    )
    return f"{subject} left {group}" + (f", and {stopped_count:,} stayed after all" if stopped_count else "")


def accept_overdue_departures(game: Game) -> None:
    """Accept week-old departures, except dissolutions, if the house rule enables that."""
    if game.get_rule_value(AUTO_ACCEPT_DEPARTURES):
        for pending in game.all(Departure):
            if not pending.is_final and game.calendar.add_duration(pending.day, 1, Unit.WEEK) <= game.today:
                accept_departure(game, pending)


def reconcile_departures(game: Game, group: Group) -> None:
    """Cap each departure's counts at the people who remain, and remove a departure with nobody left."""
    remaining = group.crowd
    for pending in game.where(Departure, group=group):
        if pending.is_final:
            pending.set_counts(remaining)
        else:
            pending.set_counts({bond: min(count, remaining[bond]) for bond, count in pending.crowd.items()})
            if not count_leavers(game, pending):
                game.remove(pending)
        remaining = {bond: count - pending.crowd[bond] for bond, count in remaining.items()}
