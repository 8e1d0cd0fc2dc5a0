"""How each game system stores its values, and values that are odd."""

import pytest

from characters.models import Character, Item
from communities.models import Community, Resident
from integrations.foundry.parsing import actor_files, html
from integrations.importing.text import build_match_key
from tests.integrations.foundry.actors import (
    build_cypher_pc,
    build_document,
    build_legacy_cypher_pc,
    build_numenera_community,
    build_numenera_pc,
    encode_actor,
)
from tests.integrations.foundry.test_import import import_actors, upload_actors


def parse_actor(document):
    [actor] = actor_files.parse_actor_files([("actor.json", encode_actor(document))]).actors
    return actor


def test_a_numenera_npc_has_public_notes_and_secret_info_and_attacks(campaign_fixture, gm):
    campaign_fixture.create_community()
    npc = build_document(
        "Tollman", "npc", "data", level=4, notes="<p>Stoops.</p>", info="<p>Serves Vexmarrow.</p>"
    )
    npc["items"] = [
        build_document("Hook", "npcAttack", "data", notes="<p>Drags.</p>", range="NUMENERA.range.short")
    ]
    import_actors(gm, campaign_fixture, npc)
    [resident] = campaign_fixture.load_game().all(Resident)
    assert resident.notes == "Stoops."
    assert resident.gm_notes == "Serves Vexmarrow.\n\nAttack: Hook. Range: Short.\nDrags."


def test_a_numenera_communitys_information_is_secret(campaign_fixture, gm, player):
    actor = build_numenera_community()
    actor["data"]["information"] = "<p>The well is poisoned.</p>"
    import_actors(gm, campaign_fixture, actor)
    [community] = campaign_fixture.load_game().all(Community)
    assert "The well is poisoned." in community.gm_notes
    assert "poisoned" not in player.get(campaign_fixture.build_url("communities:detail", community)).text


@pytest.mark.parametrize(
    ("build_actor", "expected"), [(build_numenera_pc, [1]), (build_legacy_cypher_pc, [])]
)
def test_quantity_zero_is_one_in_numeneras_system_alone(build_actor, expected):
    actor = parse_actor(build_actor() | {"items": [build_document("Rope", "equipment", "data", quantity=0)]})
    assert [actor_item.quantity for actor_item in actor.items] == expected


def test_translation_keys_become_words():
    items = [
        build_document("Bow", "weapon", "data", damage=4, range="NUMENERA.range.veryLong"),
        build_document(
            "Scan", "ability", "data", cost={"amount": 2, "pool": "NUMENERA.stats.intellect"}, range="N/A"
        ),
    ]
    notes = [actor_item.notes for actor_item in parse_actor(build_numenera_pc() | {"items": items}).items]
    assert notes == ["Damage: 4. Range: Very long.", "Cost: 2 Intellect."]


@pytest.mark.parametrize("edge", [-1, "-1", "−1"])
def test_a_negative_edge_imports(campaign_fixture, gm, edge):
    actor = build_cypher_pc()
    actor["system"]["pools"]["might"]["edge"] = edge
    import_actors(gm, campaign_fixture, actor)
    assert campaign_fixture.load_game().first(Character).might_edge == -1


def test_an_odd_optional_value_is_named_and_the_actor_imports(campaign_fixture, gm):
    items = [
        build_document("Darts", "ammo", basic={"quantity": "1d6", "level": 99}),
        build_document("Io", "material", basic={"quantity": -2}),
    ]
    actor = build_cypher_pc(items=items)
    actor["system"]["basic"]["xp"] = "2+1"
    preview = gm.get(upload_actors(gm, campaign_fixture, actor).url).text
    assert "system.basic.xp is &quot;2+1&quot;" in preview
    assert "Io is -2" in preview
    import_actors(gm, campaign_fixture, actor)
    assert campaign_fixture.load_game().first(Item).notes == "Level: 99\n\nQuantity: 1d6"


def test_an_error_does_not_name_an_unidentified_item(campaign_fixture, player):
    broken = build_document("Vexmarrow bomb", "cypher", basic={"identified": False}, description=7)
    response = upload_actors(player, campaign_fixture, build_cypher_pc(items=[broken]))
    assert "Unidentified cypher" in response.text
    assert "Vexmarrow" not in response.text


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<p>Holds:</p><ul>\n<li>\n<p>a</p>\n</li>\n<li><p>b</p></li></ul><p>End</p>",
            ["Holds:", "- a\n- b", "End"],
        ),
        ("<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>", ["1. a\n   - b\n2. c"]),
        ("<b>Holds</b>\r\na\r\nb", ["Holds\na\nb"]),
        ("<p>Holds\nthese\n- a\n- b</p>", ["Holds these\n- a\n- b"]),
        ("<pre>a\nb</pre><p>c\nd</p>", ["a\nb", "c d"]),
    ],
)
def test_a_list_keeps_its_lines(markup, expected):
    assert html.extract_paragraphs(markup).public == expected


def test_names_match_in_any_script(campaign_fixture, gm):
    campaign_fixture.create_character("ША́РКА Šimková")
    import_actors(gm, campaign_fixture, build_cypher_pc(name="ша́рка  S\u030cimkova\u0301"))
    assert len(campaign_fixture.load_game().all(Character)) == 1
    assert len({*map(build_match_key, ("कि", "की", "🔥", "💧"))}) == 4


def test_an_export_has_document_stats_and_a_name_in_its_own_script(campaign_fixture, gm):
    import_actors(
        gm,
        campaign_fixture,
        build_numenera_community()
        | {"name": "Острог", "items": [build_document("Io", "equipment", quantity=2)]},
    )
    response = gm.get(
        campaign_fixture.build_url(
            "integrations:foundry_export", campaign_fixture.load_game().first(Community)
        )
    )
    for document in (response.json(), *response.json()["items"]):
        assert document["_stats"].keys() == {"coreVersion", "systemId", "systemVersion"}
    assert len(response.json()["items"]) == 1
    assert "%D0%BE%D1%81%D1%82%D1%80%D0%BE%D0%B3" in response["Content-Disposition"]
