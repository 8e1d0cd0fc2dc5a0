"""Parsing of an actor's items into skills, abilities, equipment and stock."""

import re

from archive.campaign_file.validation import ArchiveValidationError, format_value
from campaigns.models.fields import MAX_AMOUNT, MAX_NAME_LENGTH
from campaigns.rules.text_formatting import format_list, format_signed
from campaigns.rules.text_normalization import normalize_name
from characters.models import Item, Skill
from characters.rules.checks import Pool
from characters.rules.types import INABILITY, PRACTICED, SPECIALIZED
from integrations.foundry.actors import Actor, ActorItem
from integrations.foundry.parsing import html
from integrations.foundry.parsing.documents import FoundryDocument, get_nested_value, parse_integer
from integrations.importing.stock import MATERIALS_BY_MATCH_KEY
from integrations.importing.text import build_match_key, truncate_line

type PathsByLabel = dict[str, tuple[str, ...]]

ABILITY = "ability"
GEAR_KINDS = dict.fromkeys(
    ("ammo", "armor", "attack", "equipment", "material", "weapon"), Item.Kind.GEAR.value
)
KINDS_BY_ITEM_TYPE = GEAR_KINDS | {kind: kind for kind in (ABILITY, "artifact", "cypher", "oddity")}
WEAPON_DETAIL_PATHS: PathsByLabel = {"Damage": ("basic.damage", "damage"), "Range": ("basic.range", "range")}
DETAIL_PATHS_BY_ITEM_TYPE: dict[str, PathsByLabel] = {
    ABILITY: {"Cost": ("basic.cost", "costPoints", "cost.amount"), "Range": ("range",)},
    "armor": {
        "Armor": ("basic.rating", "armorValue", "armor"),
        "Speed Effort cost": ("basic.cost", "speedCost", "additionalSpeedEffortCost"),
    },
    "artifact": {"Form": ("form",), "Depletion": ("basic.depletion", "depletion")},
    "attack": WEAPON_DETAIL_PATHS,
    "cypher": {"Form": ("form",)},
    "npcattack": WEAPON_DETAIL_PATHS,
    "weapon": WEAPON_DETAIL_PATHS,
}
BLANK_VALUES = {"", "0", "N/A"}
MAX_ITEM_LEVEL = 20
# Numenera's system stores a translation key, such as NUMENERA.range.veryLong, in place of a word.
TRANSLATION_KEY_PATTERN = re.compile(r"NUMENERA(?:\.\w+)*\.(\w+)")
QUANTITY_PATHS = ("basic.quantity", "quantity")
TAG_ITEM_TYPES = {"tag", "recursion"}
SKILL_LEVELS_BY_RATING = {name.casefold(): level for level, name in Skill.LEVELS.items()}


def parse_item(actor: Actor, item: FoundryDocument) -> None:
    """Add `item` to `actor` as a skill, ability, item or stock, or record why it is omitted."""
    if item.body.get("archived") in (True, "true"):
        actor.record_omission("Archived", item.get_public_name())
    elif (
        item.type in {"material", "equipment"}
        and actor.kind != "npc"
        and (material := _find_material_key(item))
    ):
        _read_stock(actor, item, material)
    elif actor.kind == "npc" and item.type in {"npcattack", "attack"}:
        _read_npc_attack(actor, item)
    elif actor.kind != "pc" or get_nested_value(item.body, "settings.general.unmaskedForm") == "Teen":
        actor.record_omission("No place in Aldeia", item.get_public_name())
    elif item.type == "skill":
        _read_skill(actor, item)
    elif item.type not in KINDS_BY_ITEM_TYPE:
        actor.record_omission("No place in Aldeia", item.get_public_name())
        _warn_of_active_tag_bonuses(actor, item)
    elif _read_quantity(actor, item) != 0:
        actor.items.append(_build_actor_item(actor, item))
    else:
        actor.record_omission("None left", item.get_public_name())


def truncate_with_remark(actor: Actor, line: str, label: str, max_length: int = MAX_NAME_LENGTH) -> str:
    """Return `line` cut to `max_length`. If it was longer, add it in full to `actor.remarks`."""
    truncated = truncate_line(line, max_length)
    if len(line) > max_length:
        actor.remarks.append(f"{label}: {line}")
        actor.notes.append(
            f"Shortened to {max_length} characters, and kept whole in the {actor.remarks_field}: {truncated}"
        )
    return truncated


def _find_material_key(item: FoundryDocument) -> str | None:
    """Return the material that `item` names: "Io", "Iotum: io" and "Io (level 1)" are all io."""
    key = build_match_key(item.get_public_name().partition("(")[0])
    return MATERIALS_BY_MATCH_KEY.get(key.removeprefix("iotum").removesuffix("iotum"))


def _read_quantity(actor: Actor, item: FoundryDocument) -> int | None:
    """Return the item's quantity, 1 if it has none, or None for a non-count such as "1d6" or -1."""
    value = item.find_value(*QUANTITY_PATHS)[1]
    quantity = 1 if value is None else parse_integer(value)
    if quantity is None or not 0 <= quantity <= MAX_AMOUNT:
        return None
    # In Numenera's system, 0 is the default of untouched equipment.
    return max(quantity, 1) if actor.is_numenera else quantity


def _read_stock(actor: Actor, item: FoundryDocument, material: str) -> None:
    """Add the quantity of `item` to `actor.stock[material]`, or record it as unreadable."""
    if (quantity := _read_quantity(actor, item)) is None:
        actor.record_omission(
            "Not a number of units", f"{item.name} is {format_value(item.find_value(*QUANTITY_PATHS)[1])}"
        )
        actor.unreadable_materials.append(material)
    else:
        actor.stock[material] = actor.stock.get(material, 0) + quantity
    _add_description_remark(actor, item.name, item)


def _read_npc_attack(actor: Actor, item: FoundryDocument) -> None:
    """Add the attack `item` to `actor.secrets`, as one paragraph for the GM's notes."""
    public, secret = item.get_paragraphs("description", "notes", "info", "basic.notes")
    details = "\n".join([*_format_details(item), *public, *secret])
    actor.secrets.append(f"Attack: {item.name}. {details}".strip())


def _read_skill(actor: Actor, item: FoundryDocument) -> None:
    """Add the skill `item` to `actor.skills`. The levels of a repeated name are summed."""
    location, rating = item.find_value("basic.rating", "skillLevel")
    rating_text = str(PRACTICED if rating is None else rating).strip().casefold()
    level = int(rating_text) if rating_text in {"0", "1", "2"} else SKILL_LEVELS_BY_RATING.get(rating_text)
    if level is None:
        raise ArchiveValidationError(
            location, f"expected {format_list(Skill.LEVELS.values(), 'or')}, found {format_value(rating)}."
        )
    level -= item.body.get("inability") in (True, "true")
    name = truncate_with_remark(actor, item.name, "Skill")
    first_spelling = actor.skill_names.setdefault(normalize_name(name), name)
    if first_spelling in actor.skills:
        # Training and an inability cancel, and training twice is specialization.
        name, level = first_spelling, actor.skills[first_spelling] + level
        actor.notes.append(f"{name} is there twice, so its steps are added up.")
    actor.skill_ids.setdefault(name, item.id)
    actor.skills[name] = min(max(level, INABILITY), SPECIALIZED)
    _add_description_remark(actor, name, item)


def _add_description_remark(actor: Actor, name: str, item: FoundryDocument) -> None:
    """Add the description of `item` to `actor.remarks`, because skills and stock have no notes field."""
    public, secret = item.get_paragraphs("description", "notes")
    actor.remarks += [f"{name}: {'\n\n'.join(public)}"] * bool(public)
    _add_secret_paragraphs(actor, name, secret)


def _build_actor_item(actor: Actor, item: FoundryDocument) -> ActorItem:
    """Return `item` as an `ActorItem`, and add its secret or unidentified text to `actor`."""
    name = truncate_with_remark(actor, item.get_public_name(), item.type.capitalize())
    quantity = _read_quantity(actor, item)
    actor_item = ActorItem(name=name, kind=KINDS_BY_ITEM_TYPE[item.type], id=item.id, quantity=quantity or 1)
    public, secret = item.get_paragraphs("description", "effect", "notes", "basic.notes")
    public = [*_format_details(item), *public]
    if quantity is None:
        public.insert(0, f"Quantity: {item.get_line(*QUANTITY_PATHS)}")
    level = (
        ""
        if actor_item.kind == ABILITY
        else item.get_line("basic.level", "level") or item.get_line("levelDie")
    )
    if item.is_unidentified:
        secret = [" ".join([item.name, *[f"(level {level})"] * bool(level), *public]), *secret]
    else:
        if (number := parse_integer(level)) is not None and 0 <= number <= MAX_ITEM_LEVEL:
            actor_item.level = number
        elif level and not any(level in paragraph for paragraph in public):
            public = [f"Level: {level}", *public]
        actor_item.notes = "\n\n".join(public)
    _add_secret_paragraphs(actor, actor_item.name, secret)
    return actor_item


def _format_translation_key(value: str) -> str:
    """Return "Very long" for "NUMENERA.range.veryLong", and any other `value` unchanged."""
    match = TRANSLATION_KEY_PATTERN.fullmatch(value)
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", match[1]).capitalize() if match else value


def _format_details(item: FoundryDocument) -> list[str]:
    """Return at most one paragraph, with the values of `item` that have no model field, such as its range."""
    details = {
        label: _format_translation_key(item.get_line(*paths))
        for label, paths in DETAIL_PATHS_BY_ITEM_TYPE.get(item.type, {}).items()
    }
    pool = _format_translation_key(item.get_line("basic.pool", "costPool", "cost.pool")).capitalize()
    if details.get("Cost", "0") not in BLANK_VALUES and pool.lower() in Pool:
        details["Cost"] += f" {pool}"
    if get_nested_value(item.body, "depletion.isDepleting") is True:
        details["Depletion"] = f"{item.get_line('depletion.threshold')} in {item.get_line('depletion.die')}"
    plain_details = {
        label: " ".join(html.extract_paragraphs(value).public).rstrip(".") for label, value in details.items()
    }
    line = " ".join(
        f"{label}: {value}." for label, value in plain_details.items() if value not in BLANK_VALUES
    )
    return [line] if line else []


def _add_secret_paragraphs(actor: Actor, name: str, paragraphs: list[str]) -> None:
    actor.secrets += [
        f"{name}: {paragraph}" for paragraph in paragraphs if not _is_tag_list(actor, paragraph)
    ]


def _is_tag_list(actor: Actor, paragraph: str) -> bool:
    """Return whether the secret `paragraph` only lists the actor's tags, as "@Earth @Ruk" does."""
    before, *names = re.split("[#@]", paragraph)
    return not before and all(build_match_key(name) in actor.tags for name in names)


def _warn_of_active_tag_bonuses(actor: Actor, item: FoundryDocument) -> None:
    """Add a note if `item` is an active tag, whose points Foundry includes in the exported Pools."""
    if item.type in TAG_ITEM_TYPES and item.body.get("active") is True:
        points = {
            pool: item.get_integer(f"settings.statModifiers.{pool}.value", f"{pool}Modifier") for pool in Pool
        }
        if bonuses := [
            f"{format_signed(amount)} {pool.capitalize()}" for pool, amount in points.items() if amount
        ]:
            actor.notes.append(
                f"The Pools include {format_list(bonuses)} from “{item.name}”, which is active. "
                "For the plain ones, turn it off in Foundry and export again."
            )
