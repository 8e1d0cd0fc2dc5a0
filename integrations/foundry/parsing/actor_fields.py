"""Parsing of one actor's fields, for each kind of actor and each game system."""

import re
from contextlib import suppress
from typing import Any, cast

from pydantic import ValidationError

from archive.campaign_file.validation import format_value, require_type
from campaigns.models.fields import MAX_LINE_LENGTH, MAX_NAME_LENGTH
from characters.rules.checks import Pool
from integrations.foundry.actors import Actor, ActorKind, PoolValues
from integrations.foundry.merge_base import ExportStamp
from integrations.foundry.parsing import items
from integrations.foundry.parsing.documents import FoundryDocument, get_nested_value, parse_integer
from integrations.importing.text import build_match_key, truncate_line

# Numenera's sheet has a field for each; the Cypher System's has them as labelled paragraphs.
LABELLED_PARAGRAPH_PATTERN = re.compile(r"(Government|Modifications|Combat):\s*(.*)", re.DOTALL)
# By actor type, a field that only Numenera's system has.
NUMENERA_FIELDS = {"pc": "stats", "npc": "info", "community": "level"}
NPC_SECRET_FIELDS = ("motive", "environment", "movement", "modifications", "interaction", "use", "loot")


def parse_actor(document: FoundryDocument) -> Actor:
    actor = Actor(
        kind=cast(ActorKind, document.type), name="", id=document.id, is_numenera=_is_numenera(document)
    )
    actor.name = items.truncate_with_remark(actor, document.name, "Full name")
    field_readers = {"pc": _read_pc_fields, "npc": _read_npc_fields, "community": _read_community_fields}
    field_readers[actor.kind](actor, document)
    public, secret = document.get_paragraphs("gmNotes")
    actor.secrets += public + secret
    item_values = require_type(document.raw.get("items") or [], list, f"{document.location}, items")
    item_documents = [
        FoundryDocument(item, f"{document.location}, item {number}")
        for number, item in enumerate(item_values, 1)
    ]
    actor.tags = {build_match_key(item.name) for item in item_documents if item.type in items.TAG_ITEM_TYPES}
    for item in item_documents:
        items.parse_item(actor, item)
    return actor


def get_system_id(value: Any) -> object:
    """Return the game system that the actor's JSON `value` names, or None."""
    return get_nested_value(value, "_stats.systemId") or get_nested_value(value, "flags.exportSource.system")


def _is_numenera(document: FoundryDocument) -> bool:
    """Return whether Foundry's Numenera game system wrote `document`, not its Cypher System."""
    if system_id := get_system_id(document.raw):
        return system_id == "numenera"
    return NUMENERA_FIELDS[document.type] in document.body


def _read_optional_number(actor: Actor, document: FoundryDocument, *paths: str) -> int | None:
    """Return the integer at `paths`. For any other value, record an omission and return None."""
    path, value = document.find_value(*paths)
    if (number := parse_integer(value)) is None and value is not None:
        actor.record_omission("Not a whole number", f"{path.rpartition(', ')[2]} is {format_value(value)}")
    return number


def _set_numbers(actor: Actor, **numbers: int | None) -> None:
    """Store in `actor.numbers` each of `numbers` that is not None."""
    actor.numbers |= {name: number for name, number in numbers.items() if number is not None}


def _extract_public_paragraphs(actor: Actor, document: FoundryDocument, *paths: str) -> list[str]:
    """Return the public paragraphs at `paths`, and add the secret ones to `actor.secrets`."""
    public, secret = document.get_paragraphs(*paths)
    actor.secrets += secret
    return public


def _set_texts(actor: Actor, **paragraphs_by_field: list[str]) -> None:
    """Join each non-empty list of paragraphs, and store it in `actor.texts`."""
    actor.texts |= {
        name: "\n\n".join(paragraphs) for name, paragraphs in paragraphs_by_field.items() if paragraphs
    }


def _read_pc_fields(actor: Actor, pc: FoundryDocument) -> None:
    for pool in Pool:
        cypher_path, numenera_path = f"pools.{pool}", f"stats.{pool}.pool"
        maximum = pc.require_integer(
            f"{pool.capitalize()} Pool",
            f"{cypher_path}.max",
            f"{numenera_path}.max",
            f"{numenera_path}.maximum",
        )
        left = _read_optional_number(
            actor, pc, f"{cypher_path}.value", f"{numenera_path}.value", f"{numenera_path}.current"
        )
        actor.pools[pool] = PoolValues(maximum=maximum, left=left)
        edge = _read_optional_number(
            actor, pc, f"{cypher_path}.edge", f"pools.{pool}Edge", f"stats.{pool}.edge"
        )
        _set_numbers(actor, **{f"{pool}_edge": edge})
    for name in ("tier", "effort", "xp"):
        _set_numbers(actor, **{name: _read_optional_number(actor, pc, f"basic.{name}", name)})
    _set_numbers(actor, shins=_read_shins(actor, pc))
    if isinstance(foci := pc.body.get("focus"), dict):
        pc.body["focus"] = next(iter(foci.values()), "")
    actor.type = truncate_line(pc.get_line("basic.type", "characterType"), MAX_NAME_LENGTH)
    for name in ("descriptor", "focus"):
        if line := pc.get_line(f"basic.{name}", name):
            actor.texts[name] = items.truncate_with_remark(actor, line, name.capitalize())
    paths = ("description", "background", "notes", "basic.description", "basic.notes")
    _set_texts(actor, notes=_extract_public_paragraphs(actor, pc, *paths))
    for name in ("skills", "abilities"):
        if isinstance(pc.body.get(name), list | str) and pc.body[name]:
            actor.record_omission("Not stored as items, so update the actor in Foundry first", name)


def _read_shins(actor: Actor, pc: FoundryDocument) -> int | None:
    """Return the amount of the currency labelled shins, or else of the first if that has no label."""
    shins = _read_optional_number(actor, pc, "shins")
    path, legacy_path = "settings.equipment.currency", "settings.currency"
    for slot in range(1, 7):
        suffix = slot if slot > 1 else ""
        label = pc.get_line(f"{path}.labelCategory{slot}", f"{legacy_path}.name{suffix}")
        amount = _read_optional_number(actor, pc, f"{path}.quantity{slot}", f"{legacy_path}.quantity{suffix}")
        if "shin" in label.casefold() or (amount and slot == 1 and not label):
            shins = amount
        elif amount:
            actor.record_omission("Other money", f"{amount:,} {label or f'in purse {slot}'}")
    return shins


def _read_npc_fields(actor: Actor, npc: FoundryDocument) -> None:
    _set_numbers(actor, level=npc.require_integer("level", "basic.level", "level"))
    # Numenera's sheet lets these be words, such as "4, or 6 when it charges".
    stat_texts = {
        "Health": npc.get_line("pools.health.max", "health.max", "health"),
        "Damage": npc.get_line("combat.damage", "damage"),
        "Armor": npc.get_line("combat.armor", "armor"),
    }
    _set_numbers(actor, armor=parse_integer(stat_texts["Armor"]))
    if line := ", ".join(f"{name} {value}" for name, value in stat_texts.items() if value):
        actor.secrets.append(f"{line}.")
        actor.notes.append(f"For the GM’s notes: {line}.")
    public_paths = ("description", "notes") if actor.is_numenera else ("description",)
    secret_paths = [path for path in ("notes", "biography", "info") if path not in public_paths]
    _set_texts(actor, notes=_extract_public_paragraphs(actor, npc, *public_paths))
    # The remaining text fields are instructions for the GM.
    for paragraphs in npc.get_paragraphs(*secret_paths):
        actor.secrets += paragraphs
    for name in (*NPC_SECRET_FIELDS, "combat", "gmIntrusion"):
        public, secret = npc.get_paragraphs(name, f"info.{name}")
        label = "GM intrusion" if name == "gmIntrusion" else name.capitalize()
        actor.secrets += [f"{label}: {paragraph}" for paragraph in public + secret]


def _read_community_fields(actor: Actor, community: FoundryDocument) -> None:
    _set_numbers(
        actor,
        rank=community.require_integer("rank", "basic.rank", "rank", "level"),
        damage=_read_optional_number(actor, community, "combat.damage", "damage"),
        armor=_read_optional_number(actor, community, "combat.armor", "armor"),
    )
    # Numenera's sheet edits only the maximum, so the other number is stale.
    tracks_damage = not actor.is_numenera
    for name in ("health", "infrastructure"):
        if maximum := _read_optional_number(actor, community, f"pools.{name}.max", f"{name}.max"):
            paths = (f"pools.{name}.value", f"{name}.value")
            left = _read_optional_number(actor, community, *paths) if tracks_damage else None
            actor.pools[name] = PoolValues(maximum=maximum, left=left)
    # Other modules can rewrite an actor's flags, and the import works without them.
    with suppress(ValidationError):
        actor.export_stamp = ExportStamp.model_validate(get_nested_value(community.raw, "flags.aldeia"))
    sections = {
        name: _extract_public_paragraphs(actor, community, name)
        for name in ("government", "modifications", "combat")
    }
    for paragraph in _extract_public_paragraphs(actor, community, "notes", "biography"):
        if match := LABELLED_PARAGRAPH_PATTERN.fullmatch(paragraph):
            sections[match[1].lower()] += filter(None, [match[2]])
        else:
            actor.secrets.append(paragraph)
    overview = _extract_public_paragraphs(actor, community, "description", "overview")
    # Numenera's sheet shows this tab to the GM alone.
    for paragraphs in community.get_paragraphs("information"):
        actor.secrets += paragraphs
    _set_texts(actor, overview=overview, combat=sections["combat"])
    if government := " ".join(" ".join(sections["government"]).split()):
        actor.texts["government"] = items.truncate_with_remark(
            actor, government, "Government", MAX_LINE_LENGTH
        )
    lines = (
        line.strip().removeprefix("- ") for text in sections["modifications"] for line in text.split("\n")
    )
    actor.modifications = [
        items.truncate_with_remark(actor, line, "Modification", MAX_LINE_LENGTH) for line in lines
    ]
