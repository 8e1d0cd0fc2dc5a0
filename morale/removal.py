"""What happens to groups, members and apprentices when a row that they depend on is removed."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler
from campaigns.presenters.removal_preview import MAX_LISTED_NAMES
from campaigns.rules.text_formatting import format_count, format_list
from communities.models import Community
from morale.models import Check, Departure, Group, Impression, Person
from morale.services import membership, places

# A person is removed only directly, or with the character whose scores it holds.
UNLISTED_MODELS.update((Check, Departure, Impression, Person))


@register_removal_handler(Community)
def keep_group(game: Game, community: Community) -> Iterator[str]:
    """Unlink the morale group of the removed `community`, so that it remains on its own."""
    for group in game.where(Group, community=community):
        places.detach_group(group, community)
        group.name, group.community = community.name, None
        people = format_count(membership.get_roster(game, group).size, "person", "people")
        yield f"{group} stays as a morale group of {people}."


@register_removal_handler(Group)
def release_members(game: Game, group: Group) -> Iterator[str]:
    """Take the named members out of the removed `group`, and yield the consequences."""
    if members := game.where(Person, group=group):
        names = (
            format_list(map(str, members))
            if len(members) <= MAX_LISTED_NAMES
            else f"{len(members)} named people"
        )
        yield f"{names} will be in no group."
    for person in members:
        membership.set_group(person, None)
    if group.community:
        yield f"{group} stays as a community, with the same population."
    elif group.unnamed:
        yield f"The group is removed with {format_count(group.unnamed, 'unnamed person', 'unnamed people')}."


@register_removal_handler(Person)
def release_apprentice(game: Game, person: Person) -> Iterator[str]:
    """End any apprenticeship under the removed `person`, and yield the consequences."""
    for apprentice in game.where(Person, master=person):
        training = f", and stops learning {apprentice.training}" if apprentice.training else ""
        membership.end_apprenticeship(apprentice)
        if game.can_see(apprentice):
            yield f"{apprentice} is no longer {person}'s apprentice{training}."
    if person.master:
        yield f"{person.master} loses an apprentice."


@register_removal_handler(Person)
def describe_group_loss(game: Game, person: Person) -> Iterator[str]:
    """Yield a message if removing `person` costs a group its only leader or some population."""
    if (group := membership.get_visible_group(game, person)) is None:
        return
    if membership.get_roster(game, group).leaders == [person]:
        yield f"{group} is left with no recognised leader."
    if group.community and not person.is_pc:
        yield f"The population of {group} falls by 1."
