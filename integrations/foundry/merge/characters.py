"""The merge of a PC's type, numbers and belongings."""

from functools import partial

from campaigns.rules.text_normalization import normalize_name
from characters.models import Ability, Character, Item, PoolModifier, Skill
from characters.rules import types
from characters.rules.checks import Pool
from characters.services import pools, roster
from integrations.foundry import matching
from integrations.foundry.actors import PoolValues
from integrations.foundry.matching import ImportOptions
from integrations.foundry.merge.actor_merge import ActorMerge
from integrations.foundry.merge.belongings import BelongingMerge, build_belonging_base
from integrations.foundry.merge_base import BelongingBase
from integrations.foundry.parsing.items import ABILITY
from integrations.importing.merge_conflicts import combine_counts
from integrations.importing.results import ImportResult


def merge_character(merge: ActorMerge, pc: Character, options: ImportOptions) -> None:
    """Merge the imported actor's numbers, Pools, skills, abilities, items and type into `pc`."""
    actor = merge.actor
    merge.merge_numbers(pc, actor.numbers)
    for pool in Pool:
        _merge_pool(merge, pc, pool, actor.pools[pool])
    abilities, items = [], []
    for item in actor.items:
        if item.kind == ABILITY:
            abilities.append(build_belonging_base(Ability, item.id, name=item.name, notes=item.notes))
        else:
            items.append(build_belonging_base(Item, item.id, **item.model_dump(exclude={"id"})))
    BelongingMerge(merge, pc, Skill).merge_entries(_build_skill_entries(merge, options))
    BelongingMerge(merge, pc, Ability).merge_entries(abilities)
    BelongingMerge(merge, pc, Item).merge_entries(items)
    _merge_type(merge, pc, options)
    merge.next_base.source_type, merge.next_base.skill_names = actor.type, options.skills


def _merge_type(merge: ActorMerge, pc: Character, options: ImportOptions) -> None:
    """Merge the character type, and update the starting skills if it changes."""
    actor, previous_type = merge.actor, pc.type
    if not matching.parse_character_type(actor) and actor.type != merge.base.source_type:
        cause = f"“{actor.type}” is not one of Numenera’s types" if actor.type else "The file gives no type"
        merge.result.notes.append(f"{cause}, so check the one chosen here.")
    merge.result.assign_values(pc, {"type": merge.merge_field("type", "Type", pc.type, options.type)})
    if pc.type != previous_type:
        # The type's starting levels apply only to the skills that the file does not have.
        imported_ids = {entry.row_id for entry in merge.next_base.belongings}
        skills = merge.game.where(Skill, character=pc)
        levels = {skill: skill.level for skill in skills if str(skill.pk) in imported_ids}
        roster.update_starting_skills(merge.game, pc, previous_type)
        for skill, level in levels.items():
            skill.level = level


def _merge_pool(merge: ActorMerge, pc: Character, pool: Pool, pool_values: PoolValues) -> None:
    """Merge the Pool's maximum and spent points. The maximum is a total that includes Pool modifiers."""
    label, before = pool.capitalize(), pools.get_pool_state(merge.game, pc, pool)
    combine_totals = partial(combine_counts, minimum=1)
    maximum = merge.merge_field(
        pool.value, f"{label} Pool", before.maximum, pool_values.maximum, combine_totals
    )
    values = {}
    if maximum != before.maximum:
        modifiers = merge.game.where(PoolModifier, character=pc, pool=pool)
        values[pool.value] = maximum - sum(modifier.amount for modifier in modifiers)
    if pool_values.spent is not None:
        name, combine_spent = f"{pool}_spent", partial(combine_counts, maximum=maximum)
        values[name] = merge.merge_field(
            name, f"{label} spent", getattr(pc, name), pool_values.spent, combine_spent
        )
    ImportResult(pc.name).assign_values(pc, values)
    after = pools.get_pool_state(merge.game, pc, pool)
    merge.result.record_change(label, f"{before.left}/{before.maximum}", f"{after.left}/{after.maximum}")


def _build_skill_entries(merge: ActorMerge, options: ImportOptions) -> list[BelongingBase]:
    """Return a merge record for each imported skill, with numenera skills under Aldeia's names."""
    actor = merge.actor
    reserved_names = {normalize_name(name) for name in (*types.NUMENERA_SKILLS, *options.skills.values())}
    entries = [
        build_belonging_base(Skill, actor.skill_ids.get(name, ""), name=name, level=level)
        for name, level in actor.skills.items()
        if normalize_name(name) not in reserved_names
    ]
    for skill in types.NUMENERA_SKILLS:
        if skill in options.skills:
            level = actor.skills[options.skills[skill]]
        elif skill in merge.base.skill_names:
            level = types.get_starting_skill_level(options.type, skill)
        else:
            continue
        entries.append(build_belonging_base(Skill, "", name=skill, level=level))
    return entries
