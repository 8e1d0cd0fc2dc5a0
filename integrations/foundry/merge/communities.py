"""The merge of a community. Foundry stores totals, so each stat's difference becomes one modifier."""

from functools import partial

from campaigns.models.fields import MAX_AMOUNT, MAX_LINE_LENGTH
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from communities.models import Community, Modifier
from communities.rules import growth, modifications
from communities.rules.stats import Stat, Total
from communities.services import damage
from communities.services.modifiers import apply_modifier
from communities.services.stats import compute_stat_block
from integrations.foundry.merge.actor_merge import ActorMerge
from integrations.importing.merge_conflicts import combine_counts
from integrations.importing.results import ImportResult
from integrations.importing.text import truncate_line

MODIFIER_SOURCE, MODIFIER_LABEL = "foundry", "From Foundry"
MAX_RANK, MAX_STAT_VALUE, MAX_MODIFICATION_COUNT = 10, 10_000, 50
MERGED_STATS = (Stat.RANK, Stat.HEALTH, Stat.INFRASTRUCTURE, Stat.DAMAGE, Stat.ARMOR)


def merge_community(merge: ActorMerge, community: Community) -> None:
    """Merge the imported actor's stats, damage and modifications into `community`."""
    if community.fate in damage.FINAL_FATES:
        merge.result.notes.append(
            f"It is {community.fate}, so its stats stay as they are until it is revived."
        )
    else:
        _merge_stats(merge, community)
    _merge_modifications(merge, community)


def _merge_stats(merge: ActorMerge, community: Community) -> None:
    """Merge the rank, the stat totals and the damage taken, and record the changes."""
    game, actor, result = merge.game, merge.actor, merge.result
    before = _format_stats(game, community)
    incoming = actor.numbers | {name: pool_values.maximum for name, pool_values in actor.pools.items()}
    for name, value in incoming.items():
        if not 0 <= value <= MAX_STAT_VALUE:
            raise RuleViolationError(
                f"{name.capitalize()} is {value:,}, and must be from 0 to {MAX_STAT_VALUE:,}."
            )
    local = {stat.value: _compute_stat_total(game, community, stat) for stat in MERGED_STATS}
    # A base has no stats to keep, unless the GM has made it one since the last import.
    is_emerging = community.is_base and not merge.is_linked
    totals = _merge_totals(merge, incoming if is_emerging else local, incoming)
    if result.is_new or is_emerging or totals[Stat.RANK] != local[Stat.RANK]:
        _set_rank(game, community, totals[Stat.RANK], result)
    for name, total in totals.items():
        _adjust_stat_total(game, community, Stat(name), total)
    _merge_damage(merge, community)
    for label, stat_text in _format_stats(game, community).items():
        result.record_change(label, before[label], stat_text)


def _merge_totals(merge: ActorMerge, local: dict[str, int], incoming: dict[str, int]) -> dict[str, int]:
    """Return the merged totals in the order of `MERGED_STATS`."""
    # Rank moves the other totals, so if both sides changed it their differences cannot be added.
    is_additive = merge.base.values.get(Stat.RANK) in (local[Stat.RANK], incoming[Stat.RANK])
    totals = {}
    for name in (stat.value for stat in MERGED_STATS if stat in incoming):
        combine = (
            partial(combine_counts, maximum=MAX_STAT_VALUE) if is_additive and name != Stat.RANK else None
        )
        totals[name] = merge.merge_field(name, name.capitalize(), local[name], incoming[name], combine)
    return totals


def _format_stats(game: Game, community: Community) -> dict[str, object]:
    """Return the community's stats by label, as the import preview shows them."""
    block = compute_stat_block(game, community)
    return {
        "Rank": block.rank.value,
        "Health": f"{block.health_left}/{block.health.value}",
        "Infrastructure": f"{block.infrastructure_left}/{block.infrastructure.value}",
        "Damage inflicted": block.damage.value,
        "Armor": block.armor.value,
    }


def _compute_stat_total(game: Game, community: Community, stat: Stat) -> int:
    total: Total = getattr(compute_stat_block(game, community), stat)
    return total.value


def _set_rank(game: Game, community: Community, rank: int, result: ImportResult) -> None:
    """Set `base_rank` so that the total rank is `rank`, and a new community's population."""
    base_rank = community.base_rank + rank - _compute_stat_total(game, community, Stat.RANK)
    if result.is_new and not 1 <= rank <= MAX_RANK:
        raise RuleViolationError(f"Rank is {rank}, and must be from 1 to {MAX_RANK}.")
    community.base_rank = min(max(base_rank, 0), MAX_RANK)
    community.is_base, community.ready_since = False, None
    if result.is_new:
        community.population = game.get_rule_value(growth.POPULATION_THRESHOLDS[:rank][-1])
        result.notes.append(f"Foundry has no population, so it starts at {community.population:,}.")


def _adjust_stat_total(game: Game, community: Community, stat: Stat, target_total: int) -> None:
    """Add the modifier that makes the total of `stat` equal `target_total`."""
    if _compute_stat_total(game, community, stat) == target_total:
        return
    # A total is clamped at its minimum, so add the maximum amount first to measure the true difference.
    modifier = apply_modifier(game, community, stat, MAX_AMOUNT, MODIFIER_LABEL, source=MODIFIER_SOURCE)
    modifier.amount -= _compute_stat_total(game, community, stat) - target_total
    if not modifier.amount:
        game.remove(modifier)


def _merge_damage(merge: ActorMerge, community: Community) -> None:
    """Merge the health and infrastructure that `community` has lost."""
    block = compute_stat_block(merge.game, community)
    local_left = {"health": block.health_left, "infrastructure": block.infrastructure_left}
    merged_left = dict(local_left)
    for name, pool_values in merge.actor.pools.items():
        if pool_values.spent is not None:
            maximum, local = getattr(block, name).value, getattr(community, f"{name}_lost")
            label, combine = f"{name.capitalize()} lost", partial(combine_counts, maximum=maximum - 1)
            lost = merge.merge_field(f"{name}_lost", label, local, pool_values.spent, combine)
            if lost != local:
                merged_left[name] = maximum - lost
    if merged_left != local_left:
        damage.set_pools(merge.game, community, **merged_left)


def _merge_modifications(merge: ActorMerge, community: Community) -> None:
    """Add and remove note modifiers to follow the lines of the actor's Modifications text."""
    game, result, base = merge.game, merge.result, merge.base.modifications
    if (count := len(merge.actor.modifications)) > MAX_MODIFICATION_COUNT:
        raise RuleViolationError(
            f"It has {count:,} modifications, and the limit is {MAX_MODIFICATION_COUNT}."
        )
    merge.next_base.modifications = merge.actor.modifications
    incoming = {normalize_name(line): line for line in merge.actor.modifications}
    base_keys, is_base_unknown = {*map(normalize_name, base or [])}, base is None and merge.is_linked
    for row in game.where(Modifier, community=community, source=MODIFIER_SOURCE, stat=Stat.NOTE):
        if (key := normalize_name(row.label)) in incoming:
            continue
        if key in base_keys or (
            is_base_unknown and merge.resolver.confirm_incoming(row.label, "keep it", "remove it")
        ):
            result.changes.append(f"Removed modification: {row}")
            game.remove(row)
    local_lines = modifications.format_modifications(
        compute_stat_block(game, community), include_secrets=True
    )
    known_keys = base_keys | {normalize_name(truncate_line(line, MAX_LINE_LENGTH)) for line in local_lines}
    for key, line in incoming.items():
        if key in known_keys:
            continue
        if not is_base_unknown or merge.resolver.confirm_incoming(line, "not a modification", "add it"):
            game.add(
                Modifier(community=community, stat=Stat.NOTE, amount=0, label=line, source=MODIFIER_SOURCE)
            )
            result.changes.append(f"Modification: {line}")
