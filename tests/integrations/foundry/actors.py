"""Builders of Foundry actor documents, one for each supported format."""

import json


def build_document(name, kind, root="system", **body):
    return {"name": name, "type": kind, root: body}


def build_cypher_pc(**overrides):
    pools = {
        "might": {"value": 7, "max": 9, "edge": 0},
        "speed": {"value": 11, "max": 11, "edge": "1"},
        "intellect": {"value": "16", "max": "16", "edge": 2},
    }
    basic = {
        "descriptor": "Patient",
        "type": "Wright",
        "focus": "Counts Stars",
        "tier": 2,
        "effort": 2,
        "xp": "",
    }
    currencies = {"labelCategory1": "Beads", "quantity1": 4, "labelCategory2": "Shins", "quantity2": "31"}
    body = {
        "version": 3,
        "basic": basic,
        "pools": pools,
        "notes": '<p>Owes the ferry.</p><section class="secret"><p>Vexmarrow’s heir.</p></section>',
        "gmNotes": "<p>Vexmarrow watches.</p>",
        "settings": {"equipment": {"currency": currencies}},
    }
    items = [
        build_document("Numenera (crafting)", "skill", basic={"rating": "Specialized"}),
        build_document("Swimming", "skill", basic={"rating": "Inability"}),
        build_document("Swimming", "skill", basic={"rating": "Specialized"}, archived=True),
        build_document("Light weapons", "skill", basic={"rating": "Practiced"}),
        build_document("Scan", "ability", description="<p>Senses @UUID[Item.x]{matter}.</p>"),
        build_document("Spark", "cypher", basic={"level": "5", "identified": True}),
        build_document("Io", "material", basic={"quantity": 6, "level": 1}),
        build_document("Bio Circuitry", "material", basic={"quantity": "2", "level": 4}),
    ]
    return {"name": "Maren", "type": "pc", "system": body, "items": items, **overrides}


def build_legacy_cypher_pc():
    pools = {
        "might": {"value": 7, "max": 9},
        "speed": {"value": 11, "max": 11},
        "intellect": {"value": 16, "max": 16},
        "mightEdge": 0,
        "speedEdge": 1,
        "intellectEdge": 2,
    }
    basic = build_cypher_pc()["system"]["basic"] | {"notes": build_cypher_pc()["system"]["notes"]}
    body = {"basic": basic, "pools": pools, "settings": {"currency": {"name": "", "quantity": 31}}}
    items = [
        build_document("Crafting Numenera", "skill", "data", skillLevel="Specialized"),
        build_document("Swimming", "skill", "data", skillLevel="Inability"),
        build_document("Light weapons", "skill", "data", skillLevel="Practiced"),
        build_document("Scan", "ability", "data", description="Senses matter."),
        build_document("Spark", "cypher", "data", level=5),
        build_document("io", "material", "data", quantity=6),
        build_document("Bio-circuitry", "material", "data", quantity=2),
    ]
    return {"name": "Maren", "type": "PC", "data": body, "items": items}


def build_numenera_pc():
    pool_values = {"might": (7, 9, 0), "speed": (11, 11, 1), "intellect": (16, 16, 2)}
    body = {
        "characterType": "wright",
        "descriptor": "Patient",
        "focus": {"": "Counts Stars"},
        "tier": 2,
        "effort": 2,
        "xp": 0,
        "shins": 31,
        "stats": {
            pool: {"pool": {"value": v, "max": m}, "edge": e} for pool, (v, m, e) in pool_values.items()
        },
        "background": build_cypher_pc()["system"]["notes"],
    }
    items = [
        build_document("Crafting", "skill", "data", skillLevel=2, inability=False),
        build_document("Swimming", "skill", "data", skillLevel=0, inability=True),
        build_document("Light weapons", "skill", "data", skillLevel="1", inability=True),
        build_document("Scan", "ability", "data", notes="Senses matter."),
        build_document("Spark", "cypher", "data", level=5, identified=True),
        build_document("Iotum: Io", "equipment", "data", quantity=6),
        build_document("Bio-circuitry (level 4)", "equipment", "data", quantity=2),
    ]
    return {"name": "Maren", "type": "pc", "data": body, "items": items}


OVERVIEW = '<p>On stilts.</p><section class="secret"><p>Vexmarrow sleeps below.</p></section>'
LABELLED_NOTES = (
    "<p><strong>Government:</strong>&nbsp;A moot</p><p><strong>Modifications:</strong> Good boats</p>"
    "<p><strong>Combat:</strong>&nbsp;</p>"
)
POOLS = {"health": {"value": 8, "max": 11}, "infrastructure": {"value": 14, "max": 14}}


def build_cypher_community():
    body = {"basic": {"rank": 3}, "pools": POOLS, "combat": {"damage": 4, "armor": 1}}
    body |= {"description": OVERVIEW, "notes": LABELLED_NOTES}
    return {"name": "Reedmoot", "type": "community", "system": body}


def build_legacy_cypher_community():
    body = {
        "rank": "3",
        **POOLS,
        "damage": 4,
        "armor": 1,
        "description": OVERVIEW,
        "biography": LABELLED_NOTES,
    }
    return {"name": "Reedmoot", "type": "Community", "data": body}


def build_numenera_community():
    body = {"level": 3, **POOLS, "damage": 4, "armor": 1, "overview": OVERVIEW}
    body |= {"government": "A moot", "modifications": "Good boats", "combat": ""}
    return {"name": "Reedmoot", "type": "community", "data": body}


def build_cypher_npc():
    body = {"basic": {"level": 4}, "pools": {"health": {"max": 12}}, "combat": {"damage": 5, "armor": 1}}
    body |= {"description": "<p>Stoops.</p>", "notes": "<p>Motive: Vexmarrow</p><p>Loot:&nbsp;</p>"}
    return {"name": "Tollman", "type": "npc", "system": body}


def build_legacy_cypher_npc():
    body = {"level": 4, "health": {"max": 12}, "damage": 5, "armor": 1, "description": "Stoops."}
    return {"name": "Tollman", "type": "NPC", "data": body | {"biography": "<p>Motive: Vexmarrow</p>"}}


def build_numenera_npc():
    body = {
        "level": 4,
        "health": 12,
        "damage": 5,
        "armor": 1,
        "description": "Stoops.",
        "motive": "Vexmarrow",
    }
    return {"name": "Tollman", "type": "npc", "data": body}


def encode_actor(actor):
    return actor if isinstance(actor, bytes) else json.dumps(actor).encode()
