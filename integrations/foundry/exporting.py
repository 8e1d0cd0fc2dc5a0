"""The export of a community as an actor of Foundry's Cypher System game system."""

import json
from typing import Any

from django.utils.html import escape

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.templatetags.aldeia import render_markdown
from characters.rules import iotum
from characters.services import stock
from communities.models import Community
from communities.rules import modifications
from communities.services.stats import compute_stat_block
from integrations.foundry.merge.texts import TEXT_FIELDS
from integrations.foundry.merge_base import ExportStamp, FieldValues, MergeBase
from integrations.foundry.parsing import actor_fields, html
from integrations.foundry.parsing.documents import FoundryDocument

# The game system's schema versions of an actor and an item. It migrates documents with lower ones.
ACTOR_VERSION, ITEM_VERSION = 3, 2
# Without these Foundry runs its oldest migrations. Version 10 is the first whose documents have `system`.
DOCUMENT_STATS = {"coreVersion": "10.291", "systemId": "cyphersystem", "systemVersion": "2.5.0"}


def serialize_community(game: Game, community: Community) -> dict[str, Any]:
    """Return `community` as the JSON of a Foundry actor, including the GM's secret text."""
    if community.is_base:
        raise RuleViolationError(f"{community} is still a base, so it has no stats to export.")
    block, units_by_material = compute_stat_block(game, community), stock.get_stock(game, community)
    sections = {
        "Government": [community.government],
        "Modifications": modifications.format_modifications(block),
        "Combat": "\n".join(html.extract_paragraphs(render_markdown(community.combat)).public).splitlines(),
    }
    notes = "".join(
        f"<p><strong>{label}:</strong> {'<br>'.join(map(escape, lines))}</p>"
        for label, lines in sections.items()
    )
    secrets = [render_markdown(text) for text in (community.gm_notes, community.intrusions) if text]
    notes += "".join(f'<section class="secret">{text}</section>' for text in secrets)
    document = {
        "name": community.name,
        "type": "community",
        "_stats": DOCUMENT_STATS,
        "system": {
            "version": ACTOR_VERSION,
            "basic": {"rank": block.rank.value},
            "pools": {
                "health": {"value": block.health_left, "max": block.health.value},
                "infrastructure": {"value": block.infrastructure_left, "max": block.infrastructure.value},
            },
            "combat": {"damage": block.damage.value, "armor": block.armor.value},
            "description": render_markdown(community.overview),
            "notes": notes,
            "settings": {"equipment": {"materials": {"active": bool(units_by_material), "label": "Iotum"}}},
        },
        "items": [_serialize_material(game, key, units) for key, units in units_by_material.items()],
    }
    return document | {"flags": {"aldeia": _build_export_stamp(game, community, document).model_dump()}}


def _build_export_stamp(game: Game, community: Community, document: dict[str, Any]) -> ExportStamp:
    """Return the merge base of the exported `document`. It has no secret text, as a GM does not see flags."""
    # The parser accepts only plain JSON types, and `render_markdown` returns a subclass of str.
    exported = actor_fields.parse_actor(FoundryDocument(json.loads(json.dumps(document)), community.name))
    values: FieldValues = {name: exported.get_text(name) for name in TEXT_FIELDS["community"]}
    values |= exported.numbers
    for name, pool_values in exported.pools.items():
        values |= {name: pool_values.maximum, f"{name}_lost": pool_values.spent or 0}
    base = MergeBase(
        values=values,
        stock={**exported.stock},
        modifications=exported.modifications,
        export_id=str(game.campaign.revision),
    )
    return ExportStamp(row_id=str(community.pk), base=base)


def _serialize_material(game: Game, key: str, units: int) -> dict[str, Any]:
    """Return the JSON of a Foundry item for `units` of the material `key`."""
    level = iotum.get_iotum(key, game.get_rule_value).level if key in iotum.IOTUM_NAMES else 0
    return {
        "name": iotum.MATERIAL_NAMES[key],
        "type": "material",
        "_stats": DOCUMENT_STATS,
        "system": {"version": ITEM_VERSION, "basic": {"level": level or "", "quantity": units}},
    }
