"""Lists the options for each choice on a task form."""

from collections.abc import Callable, Iterable, Iterator

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import normalize_name
from characters.models import Ability, Character, Follower, Skill
from characters.rules import iotum
from characters.services import checks
from communities.models import Community, Standing
from communities.services.allegiance import get_home_community
from conflicts.models import Threat
from conflicts.services import hordes
from crafting.models import Plan, Project
from crafting.services import plans
from downtime.catalogue import format_event_name, get_event_stage, get_task_kind
from downtime.models import Bond, Event, PayoutRecord, Task, Treaty
from downtime.rules.tasks.kinds import Option, OptionSource

MAX_FOLLOWER_LEVEL = 10
# The model whose primary keys are the option keys of each source.
SOURCE_MODELS: dict[OptionSource, type[GameRow]] = {
    OptionSource.ABILITY: Ability,
    OptionSource.BOND: Bond,
    OptionSource.FOLLOWER: Follower,
    OptionSource.HORDE: Threat,
    OptionSource.NEIGHBOUR: Community,
    OptionSource.PROJECT: Project,
    OptionSource.RELIEF: Event,
    OptionSource.TASK: Task,
    OptionSource.TREATY: Treaty,
}


def _build_row_options(rows: Iterable[GameRow]) -> list[Option]:
    # Every player sees a task's choices, so secret rows are excluded even for a GM.
    return [Option(str(row.pk), str(row)) for row in rows if not row.is_secret]


def list_trainable_followers(game: Game, character: Character) -> list[Follower]:
    """Return the PC's followers that are below the maximum level and not on cooldown."""
    cooldown_keys = {record.subject for record in game.where(PayoutRecord, character=character)}
    followers = game.where(Follower, character=character)
    return [
        follower
        for follower in followers
        if follower.level < MAX_FOLLOWER_LEVEL and str(follower.pk) not in cooldown_keys
    ]


def _iter_iotum_options(game: Game, character: Character) -> Iterator[Option]:
    for row in iotum.list_iotum(game.get_rule_value):
        if row.level:
            yield Option(row.key, f"{row.name} (level {row.level})", row.level)


def _iter_relief_options(game: Game, character: Character) -> Iterator[Option]:
    """Yield the public events in the PC's community that Relief Work can resolve."""
    if home := get_home_community(game, character):
        for event in game.where(Event, community=home):
            if not event.is_secret and (relief := get_event_stage(game, event).relief):
                yield Option(str(event.pk), format_event_name(game, event), relief.months)


def _iter_skill_options(game: Game, character: Character) -> Iterator[Option]:
    skills = [skill for skill in game.where(Skill, character=character) if skill.level > 0]
    names = {normalize_name(skill.name) for skill in skills}
    abilities = game.where(Ability, character=character, trained=True)
    yield from _build_row_options(
        [*skills, *(row for row in abilities if normalize_name(row.name) not in names)]
    )
    yield from (Option(name, name) for name in checks.list_extra_skills(game, character))


def _iter_helpable_task_options(game: Game, character: Character) -> Iterator[Option]:
    for task in game.all(Task):
        if task.character_id != character.pk and (kind := get_task_kind(game, task)).accepts_help:
            yield Option(str(task.pk), f"{task.character}: {kind.name}")


def _iter_plan_options(game: Game, character: Character) -> Iterator[Option]:
    for plan in plans.list_learnable_plans(game, character):
        yield Option(plan.key, f"{plan} (level {plan.level})", plan.level, plan.name)


OPTION_PROVIDERS: dict[OptionSource, Callable[[Game, Character], Iterable[Option]]] = {
    OptionSource.ABILITY: lambda game, pc: _build_row_options(
        game.where(Ability, character=pc, trained=False)
    ),
    OptionSource.BOND: lambda game, pc: _build_row_options(game.where(Bond, character=pc)),
    OptionSource.FOLLOWER: lambda game, pc: _build_row_options(list_trainable_followers(game, pc)),
    OptionSource.HORDE: lambda game, pc: _build_row_options(hordes.list_allied_hordes(game)),
    OptionSource.IOTUM: _iter_iotum_options,
    OptionSource.NEIGHBOUR: lambda game, pc: _build_row_options(
        game.where(Community, standing=Standing.NEIGHBOUR)
    ),
    OptionSource.PLAN: _iter_plan_options,
    OptionSource.PROJECT: lambda game, pc: _build_row_options(game.where(Project, crafter=pc)),
    OptionSource.RELIEF: _iter_relief_options,
    OptionSource.SKILL: _iter_skill_options,
    OptionSource.TASK: _iter_helpable_task_options,
    OptionSource.TREATY: lambda game, pc: _build_row_options(game.all(Treaty)),
}


def get_picked_row(game: Game, source: OptionSource, key: str) -> GameRow | None:
    """Return the row that an option key of `source` refers to, even if it is no longer on offer."""
    if source is OptionSource.PLAN:
        return next((plan for plan in game.all(Plan) if plan.key == key), None)
    return game.get(SOURCE_MODELS[source], key) if source in SOURCE_MODELS else None


def list_options(game: Game, character: Character, source: OptionSource) -> list[Option]:
    """Return the options from `source` that `character` can select on a task form."""
    return list(OPTION_PROVIDERS[source](game, character))
