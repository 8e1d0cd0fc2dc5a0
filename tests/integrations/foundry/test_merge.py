"""Importing an actor again: a three-way merge of the last import, Aldeia's state and the file."""

import pytest

from campaigns.persistence import removal, undo
from characters.models import Ability, Character, Item, PoolModifier, Skill
from characters.rules.checks import Pool
from characters.services import pools, stock
from communities.models import Community, Fate, Modifier, Resident, Structure
from communities.services.stats import compute_stat_block
from integrations.importing.merge_conflicts import merge_paragraphs
from integrations.models import ActorLink
from tests.fixtures import parse_form_data
from tests.integrations.foundry.actors import (
    build_cypher_community,
    build_cypher_npc,
    build_cypher_pc,
    build_document,
)
from tests.integrations.foundry.test_import import import_actors, list_names, list_stat_totals, upload_actors


def get_conflicts(preview):
    return {c.label: c for _, _, result, _ in preview.context["cards"] for c in result.conflicts}


def import_with_resolutions(client, campaign_fixture, actor, resolutions=None):
    """Return the option texts of each conflict by its label."""
    preview = client.get(upload_actors(client, campaign_fixture, actor).url)
    conflicts = get_conflicts(preview)
    chosen = {conflicts[label].field_name: value for label, value in (resolutions or {}).items()}
    response = client.post(preview.request["PATH_INFO"], parse_form_data(preview) | chosen | {"import": ""})
    assert response.status_code == 302
    return {label: [option.text for option in conflict.options] for label, conflict in conflicts.items()}


def build_pc(*items, **basic):
    actor = build_cypher_pc()
    actor["items"] += items
    actor["system"]["basic"] |= {"xp": 1, **basic}
    return actor


def build_gear(name, foundry_id="rope", **basic):
    return build_document(name, "equipment", basic=basic) | {"_id": foundry_id}


def play_session(campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        pc = game.first(Character)
        pc.xp, pc.shins, pc.might_spent = pc.xp + 4, pc.shins + 10, 0
        pc.notes += "\r\n\r\nMet the tollman."
        game.add(PoolModifier(character=pc, name="Bond", pool="might", amount=1))
        stock.add_stock(game, pc, "io", -2, "Built")


def test_the_same_file_changes_nothing_that_was_done_since(campaign_fixture, gm, player):
    actor = build_pc(build_gear("Rope", quantity=3))
    import_actors(player, campaign_fixture, actor)
    other = campaign_fixture.create_character("Orrin")
    play_session(campaign_fixture)
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.first(Item, name="Spark"))
        game.first(Item, name="Rope").character_id = other.pk
        game.first(Ability).name = "Deep scan"
        game.first(Skill, name="Swimming").level = 1
        game.first(Character).gm_notes = "Rewritten."
    before = campaign_fixture.read_rows()
    for client in (player, gm):
        assert import_with_resolutions(client, campaign_fixture, actor) == {}
        assert campaign_fixture.read_rows() == before


def test_only_what_changed_in_foundry_applies(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_pc(build_gear("Rope", quantity=3)))
    play_session(campaign_fixture)
    with campaign_fixture.edit_and_commit() as game:
        game.first(Item, name="Rope").notes = "Frayed."
    assert (
        import_with_resolutions(gm, campaign_fixture, build_pc(build_gear("Silk rope", quantity=2), tier=3))
        == {}
    )
    game = campaign_fixture.load_game()
    pc, rope = game.first(Character), game.first(Item, name="Silk rope")
    assert (pc.tier, pc.xp, pc.shins, stock.get_stock(game, pc)["io"]) == (3, 5, 41, 4)
    assert (pools.get_pool_state(game, pc, Pool.MIGHT).left, rope.quantity, rope.notes) == (10, 2, "Frayed.")
    assert list_names(game, Item) == ["Spark", "Silk rope"]


@pytest.mark.parametrize(("resolution", "expected_xp"), [(None, 7), ("local", 5), ("incoming", 3)])
def test_a_counter_changed_on_both_sides_is_a_conflict(campaign_fixture, gm, resolution, expected_xp):
    import_actors(gm, campaign_fixture, build_pc())
    play_session(campaign_fixture)
    conflicts = import_with_resolutions(
        gm, campaign_fixture, build_pc(xp=3), {"XP": resolution} if resolution else {}
    )
    assert conflicts == {"XP": ["5", "3", "7"]}
    assert import_with_resolutions(gm, campaign_fixture, build_pc(xp=3)) == {}
    assert campaign_fixture.load_game().first(Character).xp == expected_xp


def test_the_default_keeps_both_texts_and_the_local_value_of_other_fields(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_pc())
    play_session(campaign_fixture)
    with campaign_fixture.edit_and_commit() as game:
        game.first(Character).focus = "Maps Tides"
    actor = build_pc(focus="Tames Beasts")
    actor["system"]["notes"] = "<p>Paid the ferry.</p>"
    assert import_with_resolutions(gm, campaign_fixture, actor).keys() == {"Focus", "Notes"}
    pc = campaign_fixture.load_game().first(Character)
    assert (pc.focus, pc.notes) == ("Maps Tides", "Paid the ferry.\n\nMet the tollman.")


def test_the_preview_shows_where_a_long_text_differs(campaign_fixture, gm):
    actor = build_cypher_pc()
    actor["system"]["notes"] = "word " * 50
    import_actors(gm, campaign_fixture, actor)
    actor["system"]["notes"] += "Sworn to the queen."
    assert "word Sworn to the queen." in gm.get(upload_actors(gm, campaign_fixture, actor).url).text


def test_a_choice_lapses_when_the_value_changes_after_the_preview(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_pc())
    play_session(campaign_fixture)
    preview = gm.get(upload_actors(gm, campaign_fixture, build_pc(xp=3)).url)
    play_session(campaign_fixture)
    chosen = {get_conflicts(preview)["XP"].field_name: "incoming", "import": ""}
    gm.post(preview.request["PATH_INFO"], parse_form_data(preview) | chosen)
    assert campaign_fixture.load_game().first(Character).xp == 1 + 4 + 4 + 2


@pytest.mark.parametrize(("resolution", "expected"), [("local", ["Lamp"]), ("incoming", ["Rope"])])
def test_a_removal_on_one_side_conflicts_with_an_edit_on_the_other(
    campaign_fixture, gm, resolution, expected
):
    import_actors(
        gm, campaign_fixture, build_cypher_pc(items=[build_gear("Rope"), build_gear("Lamp", "lamp")])
    )
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.first(Item, name="Rope"))
        game.first(Item, name="Lamp").notes = "Engraved."
    actor = build_cypher_pc(items=[build_gear("Rope", quantity=2)])
    import_with_resolutions(gm, campaign_fixture, actor, dict.fromkeys(("Rope", "Lamp"), resolution))
    assert import_with_resolutions(gm, campaign_fixture, actor) == {}
    assert list_names(campaign_fixture.load_game(), Item) == expected


def test_a_new_item_with_a_used_ones_name_is_added(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_cypher_pc(items=[build_gear("Ration", "first")]))
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.first(Item))
    import_with_resolutions(gm, campaign_fixture, build_cypher_pc(items=[build_gear("Ration", "second")]))
    assert list_names(campaign_fixture.load_game(), Item) == ["Ration"]


def test_the_type_and_skills_that_the_user_confirmed_stand(campaign_fixture, gm):
    import_actors(
        gm,
        campaign_fixture,
        build_cypher_pc(),
        type="delve",
        craftingnumenera="",
        salvagingnumenera="Swimming",
    )
    before = campaign_fixture.read_rows()
    assert import_with_resolutions(gm, campaign_fixture, build_cypher_pc()) == {}
    assert campaign_fixture.read_rows() == before


def test_a_first_import_into_an_existing_pc_fills_blanks_and_asks_about_the_rest(campaign_fixture, gm):
    pc = campaign_fixture.create_character(
        "Maren", type="wright", might=9, speed=11, intellect=16, tier=2, effort=2, xp=4
    )
    assert import_with_resolutions(gm, campaign_fixture, build_pc()) == {"XP": ["4", "1"]}
    assert (campaign_fixture.reload_row(pc).xp, campaign_fixture.reload_row(pc).shins) == (4, 31)


def test_undoing_an_import_restores_the_earlier_base(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_pc())
    import_actors(gm, campaign_fixture, build_pc(xp=3))
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    import_actors(gm, campaign_fixture, build_pc(xp=3))
    assert campaign_fixture.load_game().first(Character).xp == 3


def test_a_community_keeps_what_was_built_and_lost_here(campaign_fixture, gm):
    actor = build_cypher_community()
    import_actors(gm, campaign_fixture, actor)
    with campaign_fixture.edit_and_commit() as game:
        community = game.first(Community)
        community.health_lost, community.government = 0, "A queen"
        game.add(Structure(community=community, name="Mill", kind="installation", infrastructure=2))
        game.remove(game.first(Modifier, label="Good boats"))
    before = campaign_fixture.read_rows()
    assert import_with_resolutions(gm, campaign_fixture, actor) == {}
    assert campaign_fixture.read_rows() == before
    actor["system"]["pools"] = actor["system"]["pools"] | {"infrastructure": {"value": 15, "max": 15}}
    actor["system"]["combat"]["armor"] = 2
    assert import_with_resolutions(gm, campaign_fixture, actor) == {"Infrastructure": ["16", "15", "17"]}
    game = campaign_fixture.load_game()
    assert list_stat_totals(game, game.first(Community)) == [3, 11, 17, 4, 2]
    assert compute_stat_block(game, game.first(Community)).health_left == 11


def test_an_export_is_the_base_when_it_comes_back(campaign_fixture, gm):
    def build_mill():
        with campaign_fixture.edit_and_commit() as game:
            community = game.first(Community)
            game.add(Structure(community=community, name="Mill", kind="installation", infrastructure=2))
            stock.add_stock(game, community, "io", 3, "Found")
            community.overview = f"It has {len(game.all(Structure))} mills."

    import_actors(gm, campaign_fixture, build_cypher_community())
    build_mill()
    actor = gm.get(
        campaign_fixture.build_url(
            "integrations:foundry_export", campaign_fixture.load_game().first(Community)
        )
    ).json()
    assert "Vexmarrow" not in str(actor["flags"])
    build_mill()
    for armor in (2, 1):
        actor["system"]["combat"]["armor"] = armor
        assert import_with_resolutions(gm, campaign_fixture, actor) == {}
        game = campaign_fixture.load_game()
        community = game.first(Community)
        assert (list_stat_totals(game, community), stock.get_stock(game, community)) == (
            [3, 11, 18, 4, armor],
            {"io": 6},
        )
        assert (community.overview, community.gm_notes) == ("It has 2 mills.", "Vexmarrow sleeps below.")


def test_a_player_can_undo_their_own_import(campaign_fixture, player):
    import_actors(player, campaign_fixture, build_pc())
    import_actors(player, campaign_fixture, build_pc(xp=3))
    undo.undo_entry(campaign_fixture.load_game(campaign_fixture.player), campaign_fixture.campaign.revision)
    assert campaign_fixture.load_game().first(Character).xp == 1


def test_an_import_does_not_revive_a_withered_community(campaign_fixture, gm):
    actor = build_cypher_community()
    import_actors(gm, campaign_fixture, actor)
    with campaign_fixture.edit_and_commit() as game:
        game.first(Community).fate = Fate.WITHERED
    actor["system"]["basic"]["rank"] = 4
    before = campaign_fixture.read_rows()
    import_with_resolutions(gm, campaign_fixture, actor)
    assert campaign_fixture.read_rows() == before


def test_an_npc_keeps_local_edits_and_its_stat_line_is_replaced(campaign_fixture, gm):
    campaign_fixture.create_community()
    actor = build_cypher_npc()
    import_actors(gm, campaign_fixture, actor)
    with campaign_fixture.edit_and_commit() as game:
        npc = game.first(Resident)
        npc.name, npc.level, npc.gm_notes = "Old Toll", 5, npc.gm_notes + "\n\nMine."
    actor["system"]["pools"]["health"]["max"] = 15
    assert import_with_resolutions(gm, campaign_fixture, actor) == {}
    [npc] = campaign_fixture.load_game().all(Resident)
    assert (npc.name, npc.level) == ("Old Toll", 5)
    assert npc.gm_notes == "Health 15, Damage 5, Armor 1.\n\nMotive: Vexmarrow\n\nMine."


def test_a_players_import_cannot_delete_or_probe_the_gms_notes(campaign_fixture, player):
    import_actors(player, campaign_fixture, build_cypher_pc())
    with campaign_fixture.edit_and_commit() as game:
        game.first(Character).gm_notes += "\n\nShe is a spy."
    expected = campaign_fixture.load_game().first(Character).gm_notes
    actor = build_cypher_pc()
    actor["system"] |= {"notes": "<p>Owes the ferry.</p>", "gmNotes": "She is a spy."}
    assert (
        "For the GM’s notes: 1 paragraph"
        in player.get(upload_actors(player, campaign_fixture, actor).url).text
    )
    assert "nothing new" not in player.get(import_actors(player, campaign_fixture, actor).url).text
    assert campaign_fixture.load_game().first(Character).gm_notes == expected


def test_namesakes_are_matched_by_foundry_id_first(campaign_fixture, gm):
    campaign_fixture.create_community()
    known = build_cypher_npc() | {"_id": "known"}
    import_actors(gm, campaign_fixture, known)
    preview = gm.get(upload_actors(gm, campaign_fixture, build_cypher_npc() | {"_id": "other"}, known).url)
    assert [result.is_new for _, _, result, _ in preview.context["cards"]] == [True, False]


@pytest.mark.parametrize(("model", "expected_link_count"), [(Character, 2), (Resident, 2), (Community, 1)])
def test_a_link_is_removed_with_its_row_and_restored_by_undo(
    campaign_fixture, gm, model, expected_link_count
):
    import_actors(gm, campaign_fixture, build_cypher_pc(), build_cypher_community())
    import_actors(gm, campaign_fixture, build_cypher_npc())
    with campaign_fixture.edit_and_commit() as game:
        removal.remove_row(game, game.first(model))
    assert len(campaign_fixture.load_game().all(ActorLink)) == expected_link_count
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    assert len(campaign_fixture.load_game().all(ActorLink)) == 3


@pytest.mark.parametrize(
    ("local", "incoming", "expected"),
    [("a x b", "a c", "a c x"), ("x a b", "c b", "x c b"), ("b", "a b c", "b c"), ("x", "a b", "x")],
)
def test_merge_paragraphs(local, incoming, expected):
    merged = merge_paragraphs(["a", "b"], local.replace(" ", "\n\n"), incoming.split())
    assert merged.split("\n\n") == expected.split()
