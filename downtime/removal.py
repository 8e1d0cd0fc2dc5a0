"""What happens to tasks, events and upkeep when a row that they depend on is removed."""

from collections.abc import Iterator

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.persistence.references import SoftReference, register_soft_references
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler, remove_row
from characters.models import Ability, Character, Follower, Skill
from communities.models import Community, Modifier
from communities.services import modifiers
from crafting.models import Plan
from crafting.rules.starter import STARTER_PLANS
from downtime import relationships
from downtime.catalogue import get_task_kind
from downtime.events import lifecycle
from downtime.models import (
    Bond,
    CustomEvent,
    CustomTask,
    Event,
    EventRange,
    Festival,
    PayoutRecord,
    Task,
    Treaty,
)
from downtime.models.custom import parse_custom_serial
from downtime.rules.tasks import TASK_KINDS
from downtime.rules.tasks.kinds import HORDE, SKILL, Needs, OptionSource, Pick
from downtime.task_queue.choice_options import SOURCE_MODELS
from downtime.task_queue.handlers import upkeep
from downtime.task_queue.handlers.base import get_task_handler
from morale.models import Person

# A task's removal handler describes it, with its progress.
UNLISTED_MODELS.update((EventRange, PayoutRecord, Task))


@register_soft_references(Task)
def get_task_references(task: Task) -> Iterator[SoftReference]:
    """Yield the references of `task` to its custom kind and to the rows in its choices."""
    if (serial := parse_custom_serial(task.kind)) is not None:
        yield SoftReference("kind", CustomTask, {"serial": serial})
    kind = TASK_KINDS.get(task.kind)
    for choice in kind.choices if kind else ():
        if isinstance(choice, Pick):
            model, key = SOURCE_MODELS.get(choice.source), task.choices.get(choice.name)
            # A starter plan has no row, so the reference stays valid when the GM's override is removed.
            if choice.source is OptionSource.PLAN and key not in STARTER_PLANS:
                model = Plan
            if model and key:
                yield SoftReference("choices", model, {"pk": key})


def get_event_kind_references(row: Event | EventRange) -> Iterator[SoftReference]:
    if (serial := parse_custom_serial(row.kind)) is not None:
        yield SoftReference("kind", CustomEvent, {"serial": serial})


register_soft_references(Event)(get_event_kind_references)
register_soft_references(EventRange)(get_event_kind_references)


@register_soft_references(PayoutRecord)
def get_payout_record_references(record: PayoutRecord) -> Iterator[SoftReference]:
    """Yield a reference to the trained follower, unless `subject` names a task kind."""
    if not record.subject.startswith("task:"):
        yield SoftReference("subject", Follower, {"pk": record.subject})


@register_removal_handler(Task)
def describe_task_removal(game: Game, task: Task) -> Iterator[str]:
    done_days, total_days = get_task_handler(task).get_progress(game, task)
    progress = f", at {done_days:,} of {total_days:,} days" if done_days else ""
    yield f"{task.character}'s {get_task_kind(game, task).name} is cancelled{progress}."


@register_removal_handler(Character)
def remove_character_upkeep(game: Game, character: Character) -> Iterator[str]:
    """Remove the PC's bonds, and yield a warning for each treaty that only this PC keeps."""
    # Removed here, because the bond's own handler would apply a grief penalty to the removed PC.
    for bond in game.where(Bond, character=character):
        game.remove(bond)
    for treaty in game.list_visible(Treaty):
        if {task.character for task in upkeep.list_upkeep_tasks(game, treaty)} == {character}:
            lapse_date = game.calendar.format_date(max(treaty.due, game.today + 1))
            yield f"{treaty} has no keeper left, and lapses on {lapse_date} unless another PC takes it up."


@register_removal_handler(Community)
def cancel_community_tasks(game: Game, community: Community) -> Iterator[str]:
    """Remove the tasks that benefit `community`, since their progress cannot transfer to another."""
    for task in game.where(Task, community=community):
        if get_task_kind(game, task).needs is not Needs.NOTHING and not task.choices.get(HORDE.name):
            yield from remove_row(game, task)


def clear_skill_choices(game: Game, skill: Skill | Ability) -> Iterator[str]:
    """Deselect the removed `skill` in its PC's tasks, and yield a sentence for each."""
    for task in game.where(Task, character=skill.character):
        if task.choices.get(SKILL.name) == str(skill.pk):
            task.choices[SKILL.name] = ""
            yield f"{task} goes on without {skill}."


register_removal_handler(Skill)(clear_skill_choices)
register_removal_handler(Ability)(clear_skill_choices)


@register_removal_handler(Person)
def describe_returned_tasks(game: Game, apprentice: Person) -> Iterator[str]:
    """Requeue the tasks that were delegated to `apprentice`, and yield a sentence for each."""
    for task in game.where(Task, proxy=apprentice):
        task.state = Task.State.QUEUED if task.is_running else task.state
        yield f"{task.character} takes back {get_task_kind(game, task).name}, with its progress."


@register_removal_handler(Bond)
def end_removed_bond(game: Game, bond: Bond) -> Iterator[str]:
    yield relationships.end_bond(game, bond, bereaved=True).text


@register_removal_handler(Treaty)
def end_treaty(game: Game, treaty: Treaty) -> Iterator[str]:
    """Add the chronicle entry for a removed treaty, and yield its text."""
    text = relationships.format_treaty_end(treaty)
    relationships.record_treaty_entry(game, treaty, text, Tone.BAD)
    yield text


@register_removal_handler(Event)
def close_event(game: Game, event: Event) -> None:
    """Remove `event` and its temporary modifiers, with no chronicle entry."""
    lifecycle.close_event(game, event)


@register_removal_handler(Festival)
def remove_festival_modifiers(game: Game, festival: Festival) -> None:
    modifiers.remove_source_modifiers(game, festival.source)


@register_removal_handler(CustomTask)
def detach_earned_modifiers(game: Game, custom_task: CustomTask) -> Iterator[str]:
    """Clear the `source` of its modifiers, so that a later task with the same key does not count them."""
    for modifier in game.where(Modifier, source=f"task:{custom_task.key}"):
        modifier.source = ""
        yield f"{modifier.community} keeps what {custom_task} has added to its stats."
