"""The import of parsed actors into a campaign. The preview runs it too, without committing."""

from collections.abc import Mapping

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import build_campaign_url
from characters.models import Character
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import roster, stock
from communities.models import Community, Resident, Standing
from conflicts.models import Threat
from conflicts.services import hordes
from integrations.foundry import matching
from integrations.foundry.actors import Actor
from integrations.foundry.matching import ImportOptions, TargetRow
from integrations.foundry.merge import characters, communities, texts
from integrations.foundry.merge.actor_merge import ActorMerge
from integrations.importing.merge_conflicts import ConflictResolver, combine_counts
from integrations.importing.results import ImportResult
from integrations.importing.stock import StockUpdater
from integrations.models import ActorLink

STOCK_CHANGE_REASON = "Imported from Foundry"


def import_actors(
    game: Game, actors_with_options: list[tuple[Actor, ImportOptions]], form_data: Mapping[str, object] = {}
) -> list[ImportResult]:
    """Import each actor with its options. `form_data` holds the user's resolution of each conflict."""
    results = [ImportResult(actor.name, notes=[*actor.notes]) for actor, _ in actors_with_options]
    _warn_of_duplicates(actors_with_options, results)
    # Communities go last, since their totals count what the PCs add.
    is_community = [actor.kind == "community" for actor, _ in actors_with_options]
    for index in sorted(range(len(is_community)), key=is_community.__getitem__):
        actor, options = actors_with_options[index]
        try:
            if options.destination != matching.SKIP:
                resolver = ConflictResolver(
                    form_data, f"{index}/{options.destination}", results[index].conflicts
                )
                _import_actor(game, actor, options, results[index], resolver)
        except RuleViolationError as error:
            results[index].error = str(error)
    return results


def _warn_of_duplicates(
    actors_with_options: list[tuple[Actor, ImportOptions]], results: list[ImportResult]
) -> None:
    """Add a note to the result of each actor whose name and destination repeat an earlier one's."""
    seen: set[tuple[str, str]] = set()
    for (actor, options), result in zip(actors_with_options, results, strict=True):
        if (actor.name, options.destination) in seen:
            result.notes.append("An actor above has the same name. If both are one, leave one out.")
        seen.add((actor.name, options.destination))


def _build_row_url(game: Game, row: TargetRow) -> str:
    if isinstance(row, Character):
        return build_campaign_url(game, "characters:sheet", row)
    if isinstance(row, Threat):
        return build_campaign_url(game, "conflicts:bestiary")
    return build_campaign_url(game, "communities:detail", row.community if isinstance(row, Resident) else row)


def _import_actor(
    game: Game, actor: Actor, options: ImportOptions, result: ImportResult, resolver: ConflictResolver
) -> None:
    """Merge `actor` into the chosen row or a new one, and store its next merge base."""
    existing = next(
        (row for row in matching.list_candidate_rows(game, actor) if str(row.pk) == options.destination), None
    )
    row = existing or _create_row(game, actor, options)
    result.is_new, result.secret = existing is None, row.is_secret
    result.url = _build_row_url(game, row)
    link = game.first(ActorLink, row_id=row.pk)
    base, is_linked, stamp = matching.get_merge_base(game, row), link is not None, actor.export_stamp
    # An export that is imported for the first time is a later common ancestor than the last import.
    if stamp and stamp.row_id == str(row.pk) and stamp.base.export_id != base.export_id:
        base, is_linked = stamp.base.model_copy(update={"secrets": base.secrets}), True
    merge = ActorMerge(game, actor, result, resolver, base, is_linked)
    link = link or game.add(ActorLink(row_id=row.pk, name=actor.name))
    result.assign_values(row, {"name": merge.merge_value("Name", link.name, row.name, actor.name)})
    texts.merge_public_texts(merge, row)
    if isinstance(row, Character):
        characters.merge_character(merge, row, options)
    elif isinstance(row, Community):
        communities.merge_community(merge, row)
    else:
        _merge_npc(merge, row)
    if isinstance(row, Character | Community):
        _merge_stock(merge, row)
    texts.merge_secrets(merge, row)
    link.name, link.actor_id = actor.name, actor.id or link.actor_id
    link.base = merge.next_base.model_dump(exclude_defaults=True)


def _merge_stock(merge: ActorMerge, holder: Character | Community) -> None:
    """Merge the actor's units of each material into the stock of `holder`."""
    actor, base = merge.actor, merge.base.stock
    local_units = stock.get_stock(merge.game, holder)
    stock_updater = StockUpdater(merge.game, STOCK_CHANGE_REASON)
    merge.next_base.stock = {
        key: base[key] for key in actor.unreadable_materials if key in base
    } | actor.stock
    for material, name in MATERIAL_NAMES.items():
        if material in actor.stock or (material in base and material not in actor.unreadable_materials):
            local, incoming = local_units.get(material, 0), actor.stock.get(material, 0)
            base_units = base.get(material, 0 if merge.is_linked or not local else None)
            units = merge.merge_value(name, base_units, local, incoming, combine_counts)
            stock_updater.set_units(holder, material, units, merge.result)


def _create_row(game: Game, actor: Actor, options: ImportOptions) -> TargetRow:
    """Add the character, community, threat or resident that `options` chooses for `actor`."""
    name, destination, secret = actor.name, options.destination, options.secret
    if actor.kind == "pc":
        return roster.create_character(game, Character(name=name, type=options.type))
    if actor.kind == "community":
        standing = Standing.NEIGHBOUR if destination == matching.NEIGHBOUR else Standing.FOSTERED
        return game.add(Community(name=name, standing=standing, secret=secret))
    if destination == matching.NEW:
        return game.add(Threat(name=name, secret=secret))
    community = game.get_visible_or_404(Community, destination.removeprefix(matching.RESIDENT_PREFIX))
    return game.add(Resident(name=name, community=community, secret=secret))


def _merge_npc(merge: ActorMerge, row: Resident | Threat) -> None:
    """Merge the NPC's numbers, except health and damage, which a horde derives from its rank."""
    if isinstance(row, Resident):
        merge.merge_numbers(row, {"level": merge.actor.numbers["level"]})
    else:
        merge.merge_numbers(row, merge.actor.numbers)
        hordes.validate_threat(merge.game, row)
