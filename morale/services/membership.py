"""Group membership: who belongs to a group, who may control them, and joining and leaving."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from characters.models import Character
from characters.services.roster import can_play_character
from morale.models import Group, Person
from morale.rules import roles
from morale.rules.departures import Bond
from morale.rules.recruitment import Commitment, Stance
from morale.rules.roles import Role

MAX_NAMED_PEOPLE = 500


@dataclass(frozen=True)
class Roster:
    group: Group
    members: list[Person]

    @property
    def npcs(self) -> list[Person]:
        """The named members who are not PCs."""
        return [person for person in self.members if not person.is_pc]

    @property
    def leaders(self) -> list[Person]:
        return [person for person in self.members if person.leads]

    @property
    def npc_count(self) -> int:
        """The number of NPCs, named and unnamed."""
        return len(self.npcs) + self.group.unnamed

    @property
    def size(self) -> int:
        """The number of people, including PCs and the unnamed."""
        return len(self.members) + self.group.unnamed

    @property
    def worker_counts(self) -> dict[Role, int]:
        """The number of people in each role, named and unnamed."""
        named = Counter(person.role for person in self.members)
        return {role: count + named[role] for role, count in self.group.crowd_roles.items()}


def get_roster(game: Game, group: Group) -> Roster:
    return Roster(group, game.where(Person, group=group))


def get_visible_group(game: Game, person: Person) -> Group | None:
    """Return `person.group` if the viewer may see it, or else None."""
    return person.group if person.group and game.can_see(person.group) else None


def may_control_person(game: Game, person: Person) -> bool:
    """Return whether the viewer may act as `person`: a player's own PC or apprentice, or anyone for a GM."""
    character = person.patron and person.patron.character
    return game.is_gm or bool(character and can_play_character(game, character))


def list_speakers(game: Game, npc: Person) -> list[Person]:
    """Return the PCs and apprentices that the viewer controls, other than `npc`."""
    return [
        person
        for person in game.list_visible(Person)
        if person.patron and person != npc and may_control_person(game, person)
    ]


def enrol_characters(game: Game) -> None:
    """Create a `Person` for each new PC, in the other PCs' group or else the oldest public one."""
    pcs = {person.character_id: person for person in game.all(Person) if person.is_pc}
    groups = [pc.group for pc in pcs.values()] or game.all(Group)
    party = next((group for group in groups if group and not group.is_secret), None)
    for character in game.all(Character):
        if character.pk not in pcs:
            game.add(Person(character=character, group=party))


def list_ungrouped_pcs(game: Game) -> list[Person]:
    return [person for person in game.where(Person, group=None) if person.is_pc]


def add_ungrouped_pcs(game: Game, group: Group) -> None:
    if group.is_secret:
        raise RuleViolationError(f"{group} is a secret from the players, so a PC cannot join it.")
    for pc in list_ungrouped_pcs(game):
        move_person(pc, group)


def check_named_people_limit(game: Game) -> None:
    if len(game.all(Person)) >= MAX_NAMED_PEOPLE:
        raise RuleViolationError(
            f"A campaign holds at most {MAX_NAMED_PEOPLE} named people. Count the rest among the unnamed."
        )


def require_accepting_members(group: Group, field: str | None = None) -> None:
    """Raise a `RuleViolationError` if `group` is abandoned or dissolving."""
    if group.is_abandoned:
        raise RuleViolationError(
            f"{group} is abandoned, and can take nobody in until the GM revives it.", field
        )
    if group.is_dissolving:
        raise RuleViolationError(f"{group} is dissolving, and can take nobody in.", field)


def get_player_members(game: Game, group: Group) -> list[Person]:
    """Return the members whom players control: PCs and their apprentices."""
    return [person for person in game.where(Person, group=group) if person.patron]


def validate_secrecy(game: Game, group: Group) -> None:
    """Raise if `group` contains a PC or an apprentice, and so cannot be secret."""
    if members := get_player_members(game, group):
        raise RuleViolationError(
            "A group with PCs or their apprentices in it cannot be a secret from their players. "
            f"First take {format_list(map(str, members))} out of the morale group.",
            "secret",
            code="has_player_members",
        )


def set_group(person: Person, group: Group | None) -> None:
    """Set `person.group`, and clear their role, leadership and commitment. An apprenticeship continues."""
    person.secret = group is None and person.is_secret and not person.master_id
    person.group, person.departure, person.would_serve = group, None, None
    person.role = person.pitches_in = ""
    person.leads = False
    person.commitment = Commitment.FIRM


def move_person(person: Person, group: Group | None) -> None:
    """Move `person` to `group`. An NPC who moves to None also ends any apprenticeship."""
    set_group(person, group)
    if group is None and not person.is_pc:
        person.stance = Stance.UNMOVED
        end_apprenticeship(person)


def end_apprenticeship(person: Person) -> None:
    person.master, person.trained_on = None, None
    person.training = person.pitches_in = ""


def remove_unnamed_members(group: Group, leavers: Mapping[Bond, int]) -> None:
    """Subtract `leavers` from the counts by bond, and scale the role counts to match."""
    before = group.unnamed
    group.set_counts({bond: max(0, count - leavers.get(bond, 0)) for bond, count in group.crowd.items()})
    group.set_counts(roles.reduce_worker_counts(group.crowd_roles, before, group.unnamed))


def take_unnamed_member(group: Group, bond: Bond) -> None:
    """Remove one unnamed member with `bond`, who is being replaced by a named person."""
    if not group.crowd[bond]:
        raise RuleViolationError(f"{group} has no unnamed {bond}s.", "bond")
    remove_unnamed_members(group, {bond: 1})


def assign_balanced_roles(game: Game, group: Group) -> None:
    """Assign the people of `group` to roles, so as to fill each minimum and a full guard."""
    people = sorted(get_roster(game, group).members, key=lambda person: person.is_pc)
    current_roles = [Role(person.role) if person.role else None for person in people]
    assignment = roles.assign_roles(current_roles, group.unnamed, game.get_rule_value)
    group.set_counts(assignment.unnamed)
    for person, role in zip(people, assignment.named, strict=True):
        person.role = role or ""


def add_morale_chronicle_entry(
    game: Game,
    about: Group | Person,
    text: str,
    icon: str,
    tone: Tone = Tone.PLAIN,
    others: Iterable[Person] = (),
) -> None:
    """Add a chronicle line. `others` are the people whom `text` names besides `about`."""
    rows = [about, *others]
    # A PC's name is stored on its character, and a linked group's on its community.
    name_holders = [row.character if isinstance(row, Person) else row.community for row in rows]
    secret = any(row.is_secret for row in rows)
    game.add_chronicle_entry(
        text, icon, tone=tone, secret=secret, topic="morale", subjects=[*rows, *name_holders]
    )
