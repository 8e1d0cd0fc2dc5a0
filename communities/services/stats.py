"""Collects a community's bonuses and computes its stat block."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from campaigns.persistence.game import Game
from campaigns.registry import Registry
from characters.models import Character
from characters.rules.types import Type
from communities.models import Allegiance, Community, Fate, Modifier, Resident, Standing, Structure
from communities.rules import structures
from communities.rules.contributions import Contributor, iter_contributions
from communities.rules.stats import (
    Bonus,
    Scope,
    Stat,
    StatBlock,
    build_stat_block,
    compute_rank,
    compute_survival_rank,
)
from communities.services.allegiance import list_community_characters

# Each provider returns bonuses derived from a higher app's rows, such as treaties, which need no Modifier.
# None may change rank outright.
BONUS_PROVIDERS = Registry[Callable[[Game, Community], Iterable[Bonus]]]()
# Each provider returns a PC's assignment outside the community, such as leading a horde, or None.
ASSIGNMENT_PROVIDERS = Registry[Callable[[Game, Character], object]]()


def compute_stat_block(game: Game, community: Community, *, public: bool = False) -> StatBlock:
    """Return the stat block of `community`.

    With `public`, omit secret bonuses, as a player's forecast must.
    """
    bonuses = [bonus for bonus in _iter_bonuses(game, community) if not (public and bonus.secret)]
    if community.fate == Fate.WITHERED:
        bonuses.append(
            Bonus(
                Stat.RANK, -compute_survival_rank(community.base_rank, bonuses), "Withered", can_wither=True
            )
        )
    return build_stat_block(
        community.base_rank, bonuses, community.health_lost, community.infrastructure_lost
    )


def compute_community_rank(game: Game, community: Community) -> int:
    """Return only the rank, which is much faster than `compute_stat_block`. Every task's cap needs it."""
    if community.fate == Fate.WITHERED:
        return 0
    return compute_rank(community.base_rank, iter_rank_affecting_bonuses(game, community, stat=Stat.RANK))


def measure_stat(game: Game, community: Community, stat: Stat, scope: Scope = Scope.OUTRIGHT) -> int:
    """Return the community's current value of `stat` within `scope`, with all bonuses."""
    if stat is Stat.RANK and scope is Scope.OUTRIGHT:
        return compute_community_rank(game, community)
    return compute_stat_block(game, community).get_value(stat, scope)


def measure_modifier(game: Game, modifier: Modifier) -> int:
    """Return the part of `modifier.amount` that no floor absorbs."""
    if modifier.stat == Stat.RANK:
        return modifier.amount + modifier.absorbed
    community, stat = modifier.community, Stat(modifier.stat)
    block = compute_stat_block(game, community)
    block_without_modifier = build_stat_block(
        community.base_rank, [*block.bonuses, Bonus(stat, -modifier.amount, "")]
    )
    return block.get_value(stat) - block_without_modifier.get_value(stat)


def _iter_bonuses(game: Game, community: Community) -> Iterator[Bonus]:
    """Yield every bonus of `community`: structures, PCs, residents, modifiers and others."""
    working_structures = [
        structure for structure in game.where(Structure, community=community) if structure.working_level
    ]
    yield from structures.iter_infrastructure_bonuses(
        structures.CommonplaceStructure(
            structure.kind_key,
            structure.working_level,
            structure.one_only,
            structure.secret,
            structure.design or structure.name,
        )
        for structure in working_structures
        if structure.is_commonplace
    )
    yield from _iter_structure_bonuses(working_structures)
    yield from iter_contributions(_iter_contributors(game, community), game.get_rule_value)
    yield from iter_rank_affecting_bonuses(game, community)
    for get_bonuses in BONUS_PROVIDERS.list_enabled(game):
        yield from get_bonuses(game, community)


def iter_rank_affecting_bonuses(game: Game, community: Community, **filters: Stat) -> Iterator[Bonus]:
    """Yield the bonuses of residents, modifiers and satellites, which alone can change rank outright."""
    yield from _iter_resident_and_modifier_bonuses(game, community, **filters)
    for satellite in game.where(Community, parent=community, standing=Standing.SATELLITE, fate=""):
        # `compute_community_rank` would recurse forever if two communities were each other's satellite.
        if compute_rank(
            satellite.base_rank, _iter_resident_and_modifier_bonuses(game, satellite, stat=Stat.RANK)
        ):
            yield Bonus(Stat.RANK, 1, f"Satellite: {satellite}", secret=satellite.secret)


def _iter_resident_and_modifier_bonuses(game: Game, community: Community, **filters: Stat) -> Iterator[Bonus]:
    residents = game.where(Resident, **filters, community=community)
    yield from (resident.bonus for resident in residents if resident.amount)
    for modifier in game.where(Modifier, **filters, community=community):
        yield replace(modifier.bonus, absorbed=modifier.absorbed) if modifier.absorbed else modifier.bonus


def _iter_structure_bonuses(working_structures: list[Structure]) -> Iterator[Bonus]:
    """Yield the structures' own bonuses, counting a `one_only` kind once."""
    seen_kind_keys: set[str] = set()
    for structure in sorted(working_structures, key=lambda structure: structure.secret):
        if not (structure.one_only and structure.kind_key in seen_kind_keys):
            yield from structure.bonuses
        seen_kind_keys.add(structure.kind_key)


def _iter_contributors(game: Game, community: Community) -> Iterator[Contributor]:
    """Yield a `Contributor` for each PC who works for `community`."""
    for pc in list_community_characters(game, community):
        allegiance = game.first(Allegiance, character=pc)
        choice = Stat(allegiance.jack_choice) if allegiance else Stat.HEALTH
        present = pc.present and not any(
            get_assignment(game, pc) for get_assignment in ASSIGNMENT_PROVIDERS.list_enabled(game)
        )
        yield Contributor(pc.name, Type(pc.type), pc.tier, present, choice, str(pc.pk))
