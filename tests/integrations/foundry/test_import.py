from contextlib import suppress
from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from archive.campaign_file.validation import UNSTORABLE_CHARACTER_PATTERN
from campaigns.persistence import undo
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Ability, Character, Item, PoolModifier, Skill
from characters.rules.checks import Pool
from characters.services import pools, stock
from communities.models import Community, Modifier, Resident, Structure
from communities.services.stats import compute_stat_block
from conflicts.models import Threat
from integrations.foundry import importing
from integrations.foundry.forms import build_options_forms
from integrations.foundry.parsing import actor_files, html
from tests.fixtures import CampaignFixture, parse_form_data, submit_form
from tests.integrations.foundry import actors
from tests.integrations.foundry.actors import (
    build_cypher_community,
    build_cypher_npc,
    build_cypher_pc,
    build_document,
    encode_actor,
)


def upload_actors(client, campaign_fixture, *documents):
    files = [SimpleUploadedFile("actor.json", encode_actor(actor)) for actor in documents]
    return client.post(campaign_fixture.build_url("integrations:foundry"), {"file": files})


def import_actors(client, campaign_fixture, *documents, **options):
    choices = {f"actor0-{name}": value for name, value in options.items()}
    return submit_form(
        client, upload_actors(client, campaign_fixture, *documents).url, **{"import": "", **choices}
    )


def list_names(game, model):
    return [row.name for row in game.all(model)]


def list_stat_totals(game, community):
    block = compute_stat_block(game, community)
    return [
        total.value for total in (block.rank, block.health, block.infrastructure, block.damage, block.armor)
    ]


@pytest.mark.parametrize("shape", [build_cypher_pc, actors.build_legacy_cypher_pc, actors.build_numenera_pc])
def test_every_shape_of_pc_arrives_the_same(campaign_fixture, gm, shape):
    import_actors(gm, campaign_fixture, shape())
    game = campaign_fixture.load_game()
    [pc] = game.all(Character)
    assert (pc.name, pc.concept) == ("Maren", "Patient Wright who Counts Stars")
    assert (pc.tier, pc.effort, pc.xp, pc.shins) == (2, 2, 0, 31)
    states = [pools.get_pool_state(game, pc, pool) for pool in Pool]
    assert [(s.left, s.maximum, s.edge) for s in states] == [(7, 9, 0), (11, 11, 1), (16, 16, 2)]
    assert {skill.name: skill.level for skill in game.all(Skill)} == {
        "Crafting numenera": 2,
        "Salvaging numenera": -1,
        "Understanding numenera": -1,
        "Swimming": -1,
        "Light weapons": 0,
    }
    assert [(row.name, row.notes) for row in game.all(Ability)] == [("Scan", "Senses matter.")]
    assert [(row.name, row.kind, row.level) for row in game.all(Item)] == [("Spark", "cypher", 5)]
    assert stock.get_stock(game, pc) == {"io": 6, "bio_circuitry": 2}
    assert pc.notes == "Owes the ferry."
    assert "Vexmarrow’s heir." in pc.gm_notes


def test_the_preview_says_what_is_left_out_and_saves_nothing(campaign_fixture, gm):
    before = campaign_fixture.read_rows()
    page = gm.get(
        upload_actors(gm, campaign_fixture, build_cypher_pc(), build_document("Cart", "vehicle")).url
    )
    for expected_text in ("Might: 7/9", "Archived:</strong> Swimming", "4 Beads", "Left out: Cart"):
        assert expected_text in page.text
    assert gm.post(page.request["PATH_INFO"], parse_form_data(page)).status_code == 200
    assert campaign_fixture.read_rows() == before


def test_one_undo_takes_it_all_back_and_a_second_tap_does_nothing(campaign_fixture, gm):
    before, url = (
        campaign_fixture.read_rows(),
        upload_actors(
            gm, campaign_fixture, [build_cypher_pc(), build_cypher_community()], build_cypher_npc()
        ).url,
    )
    form_data = parse_form_data(gm.get(url)) | {"import": ""}
    gm.post(url, form_data)
    assert "imported already" in gm.post(url, form_data, follow=True).text
    assert [len(campaign_fixture.load_game().all(model)) for model in (Character, Community, Threat)] == [
        1,
        1,
        1,
    ]
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    assert campaign_fixture.read_rows() == before


def test_the_user_confirms_the_type_and_the_numenera_skills(campaign_fixture, gm):
    actor = build_cypher_pc()
    actor["system"]["basic"]["type"] = "Speaker"
    assert parse_form_data(gm.get(upload_actors(gm, campaign_fixture, actor).url))["actor0-type"] == ["arkus"]
    import_actors(
        gm,
        campaign_fixture,
        actor,
        type="delve",
        craftingnumenera="",
        salvagingnumenera="Numenera (crafting)",
    )
    game = campaign_fixture.load_game()
    assert game.first(Character).type == "delve"
    assert [skill.level for skill in game.all(Skill)[:2]] == [-1, 2]


def test_a_skill_that_is_there_twice_adds_up():
    ratings = {"Climbing": "Trained", "climbing": "Trained", "Lore": "Trained", "LORE": "Inability"}
    actor = build_cypher_pc(
        items=[build_document(name, "skill", basic={"rating": word}) for name, word in ratings.items()]
    )
    assert actor_files.parse_actor_files([("actor.json", encode_actor(actor))]).actors[0].skills == {
        "Climbing": 2,
        "Lore": 0,
    }


def test_importing_again_changes_nothing(campaign_fixture, gm):
    campaign_fixture.create_community()
    documents = (build_cypher_pc(), build_cypher_community(), build_cypher_npc())
    import_actors(gm, campaign_fixture, *documents)
    before = campaign_fixture.read_rows()
    import_actors(gm, campaign_fixture, *documents)
    assert campaign_fixture.read_rows() == before


def test_an_update_follows_the_file_and_keeps_what_was_added_here(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_cypher_pc())
    with campaign_fixture.edit_and_commit() as game:
        pc = game.first(Character)
        pc.name, pc.gm_notes = "Maren the Bold", "My own note."
        game.add(Item(character=pc, name="Crafted lamp"))
        game.add(PoolModifier(character=pc, name="Bond", pool="might", amount=1))
        stock.add_stock(game, pc, "apt_clay", 3, "Found")
    updated_actor = build_cypher_pc()
    updated_actor["items"] = [
        item_document
        for item_document in updated_actor["items"]
        if item_document["name"] not in {"Spark", "Io"}
    ]
    updated_actor["system"]["pools"]["might"]["max"] = 12
    import_actors(gm, campaign_fixture, updated_actor)
    game = campaign_fixture.load_game()
    [pc] = game.all(Character)
    assert (pc.name, list_names(game, Item)) == ("Maren the Bold", ["Crafted lamp"])
    assert pools.get_pool_state(game, pc, Pool.MIGHT).maximum == 9 + 1 + 3
    assert stock.get_stock(game, pc) == {"apt_clay": 3, "bio_circuitry": 2}
    assert pc.gm_notes.startswith("My own note.")


def test_an_actor_renamed_in_foundry_is_found_by_its_id(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_cypher_pc(_id="abcd1234abcd1234"))
    stamp = {"exportSource": {"uuid": "Actor.abcd1234abcd1234"}}
    import_actors(gm, campaign_fixture, build_cypher_pc(name='K\'thal & "Sons" <3', _stats=stamp))
    assert list_names(campaign_fixture.load_game(), Character) == ['K\'thal & "Sons" <3']


def test_a_player_imports_their_own_pc_and_sees_no_secret(campaign_fixture, player):
    other = campaign_fixture.create_character("Maren", player_id=None, gm_notes="Vexmarrow")
    actor = build_cypher_pc()
    actor["items"] += [
        build_document(
            "Vexmarrow bomb", "cypher", basic={"level": 7, "identified": False}, description="Vexmarrow"
        ),
        build_document("Vexmarrow key", "artifact", basic={"identified": False}, archived=True),
        build_document("Rope", "equipment", description='<section class="secret">Vexmarrow</section>Long.'),
    ]
    assert "Vexmarrow" not in player.get(upload_actors(player, campaign_fixture, actor).url).text
    assert import_actors(player, campaign_fixture, actor, place=other.pk).status_code == 200
    import_actors(player, campaign_fixture, actor)
    [own_pc] = campaign_fixture.load_game().where(Character, player_id=campaign_fixture.player.pk)
    sheet = player.get(campaign_fixture.build_url("characters:sheet", own_pc)).text
    assert "Unidentified cypher" in sheet
    assert "Vexmarrow" not in sheet
    assert "Vexmarrow bomb (level 7)" in own_pc.gm_notes
    assert "only a GM" in upload_actors(player, campaign_fixture, build_cypher_npc()).text


def test_an_upload_is_its_owners_alone(campaign_fixture, gm, player):
    assert player.get(upload_actors(gm, campaign_fixture, build_cypher_pc()).url).status_code == 302


@pytest.mark.parametrize(
    ("shape", "health_left"),
    [
        (build_cypher_community, 8),
        (actors.build_legacy_cypher_community, 8),
        (actors.build_numenera_community, 11),
    ],
)
def test_every_shape_of_community_keeps_its_totals(campaign_fixture, gm, shape, health_left):
    campaign_fixture.create_character(type="glaive", tier=3)
    import_actors(gm, campaign_fixture, shape())
    game = campaign_fixture.load_game()
    [community] = game.all(Community)
    assert list_stat_totals(game, community) == [3, 11, 14, 4, 1]
    assert compute_stat_block(game, community).health_left == health_left
    assert (community.government, community.overview, community.combat) == ("A moot", "On stilts.", "")
    assert community.gm_notes == "Vexmarrow sleeps below."
    assert [bonus.label for bonus in compute_stat_block(game, community).modifications] == ["Good boats"]


def test_bonuses_that_a_community_has_here_are_not_counted_twice(campaign_fixture, gm):
    community = campaign_fixture.create_community("Reedmoot", base_rank=1)
    campaign_fixture.add(Structure(community=community, name="Wall", kind="defensive", level=5))
    campaign_fixture.add(Modifier(community=community, label="Rust", stat="armor", amount=-4))
    campaign_fixture.add(Modifier(community=community, label="Fame", stat="rank", amount=1))
    submit_form(
        gm,
        upload_actors(gm, campaign_fixture, build_cypher_community()).url,
        **{"import": "", "prefer_incoming": "on"},
    )
    game = campaign_fixture.load_game()
    assert list_stat_totals(game, campaign_fixture.reload_row(community)) == [3, 11, 14, 4, 1]
    assert {row.stat: row.amount for row in game.where(Modifier, source="foundry")} == {
        "health": 2,
        "damage": 1,
        "armor": 5,
        "note": 0,
    }


def test_an_exported_community_comes_back_unchanged_and_arrives_whole_elsewhere(campaign_fixture, gm, player):
    texts = {"overview": "**Tall** <b>walls</b>\n\n- one\n- two", "combat": "Slings.\n\nThen pikes."}
    thawl = campaign_fixture.create_community(
        base_rank=2, health_lost=1, government="A & B", gm_notes="*Vexmarrow*", **texts
    )
    campaign_fixture.add(Modifier(community=thawl, label="Scouts", stat="rank", scope="scouting"))
    campaign_fixture.add(Modifier(community=thawl, label="Vexmarrow’s eye", stat="note", secret=True))
    with campaign_fixture.edit_and_commit() as game:
        stock.add_stock(game, game.first(Community), "io", 9, "Found")
    url = campaign_fixture.build_url("integrations:foundry_export", thawl)
    assert player.get(url).status_code == 403
    actor = gm.get(url).json()
    assert actor["system"]["pools"]["health"] == {"value": 5, "max": 6}
    before = campaign_fixture.read_rows()
    import_actors(gm, campaign_fixture, actor)
    assert campaign_fixture.read_rows() | {"integrations.ActorLink": []} == before
    other = CampaignFixture("Other")
    import_actors(gm, other, actor)
    game = other.load_game()
    copy = game.first(Community)
    assert (list_stat_totals(game, copy), stock.get_stock(game, copy)) == ([2, 6, 6, 2, 0], {"io": 9})
    assert (copy.government, copy.combat, copy.gm_notes) == ("A & B", "Slings.\nThen pikes.", "Vexmarrow")
    assert "Vexmarrow" not in player.get(other.build_url("communities:detail", copy)).text


@pytest.mark.parametrize(
    "shape", [build_cypher_npc, actors.build_legacy_cypher_npc, actors.build_numenera_npc]
)
def test_an_npc_becomes_a_secret_resident(campaign_fixture, gm, shape):
    campaign_fixture.create_community()
    import_actors(gm, campaign_fixture, shape())
    [npc] = campaign_fixture.load_game().all(Resident)
    assert (npc.level, npc.notes, npc.secret) == (4, "Stoops.", True)
    assert npc.gm_notes == "Health 12, Damage 5, Armor 1.\n\nMotive: Vexmarrow"


def test_an_npc_can_become_a_horde(campaign_fixture, gm):
    import_actors(gm, campaign_fixture, build_cypher_npc(), place="new")
    [horde] = campaign_fixture.load_game().all(Threat)
    assert (horde.level, horde.armor, horde.health) == (4, 1, None)


def test_one_actor_out_of_range_stops_the_import_until_it_is_left_out(campaign_fixture, gm):
    actor, before = build_cypher_pc(), campaign_fixture.read_rows()
    actor["system"]["basic"]["tier"] = 9
    assert (
        "Tier is 9, and must be from 1 to 6."
        in import_actors(gm, campaign_fixture, actor, build_cypher_community()).text
    )
    assert campaign_fixture.read_rows() == before
    import_actors(gm, campaign_fixture, actor, build_cypher_community(), place="skip")
    assert (
        list_names(campaign_fixture.load_game(), Character),
        list_names(campaign_fixture.load_game(), Community),
    ) == ([], ["Reedmoot"])


BAD_FILES = {
    "cut off": encode_actor(build_cypher_pc())[:300],
    "not JSON": b"Name,Level\n",
    "nested more than": b"[" * 200_000,
    "the limit is 10 MB": b" " * 10_100_000,
    "the limit is 100 at a time": [build_cypher_npc()] * 101,
    "10,001 items": build_cypher_pc(items=[{}] * 10_001),
    "200,001 HTML tags": build_document("Ox", "npc", notes="<p>" * 200_001),
    "no PC, NPC or community": build_document("Rope", "equipment"),
    "it has no Might Pool": build_cypher_pc(system={"abilities": {"str": 10}}),
    "dnd5e": build_cypher_npc() | {"_stats": {"systemId": "dnd5e"}},
    "a whole campaign": {"format": "aldeia-campaign"},
    "system.basic.level: expected a whole number": build_document("Ox", "npc", basic={"level": "high"}),
    "item 1 (&quot;Hiding&quot;), system.basic.rating": build_cypher_pc(
        items=[build_document("Hiding", "skill", basic={"rating": "Fine"})]
    ),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_the_cause(campaign_fixture, gm, cause):
    assert cause in upload_actors(gm, campaign_fixture, BAD_FILES[cause]).text


@pytest.mark.parametrize(
    "markup",
    [
        '<section class="secret"><section>a</section>Vexmarrow</section><p>Seen</p>',
        "<p>Seen</p><SECTION id=x CLASS='revealed secret'><p>Vexmarrow",
        '<div class="secret"><div class="secret">a</div></section>Vexmarrow</div>Seen',
        '<p>Seen<script>Vexmarrow</script><!-- Vexmarrow --><img alt="Vexmarrow"></p>',
    ],
)
def test_secret_blocks_stay_secret_however_they_nest(markup):
    assert html.extract_paragraphs(markup).public == ["Seen"]


def iter_json_slots(value):
    """Yield the container and the key of every value nested in `value`."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from iter_json_slots(value[key])


UNEXPECTED_VALUES = [
    None,
    "",
    "\0\ud800",
    "x" * 300,
    -5,
    1e300,
    10**30,
    True,
    [],
    [[]],
    {"a": {}},
    "9" * 9,
    "²",
    2.5,
]
ACTOR_BUILDERS = [
    build_cypher_pc,
    actors.build_numenera_pc,
    build_cypher_community,
    actors.build_numenera_community,
    build_cypher_npc,
]


@pytest.mark.slow
def test_no_odd_value_anywhere_breaks_the_import(campaign_fixture):
    @settings(max_examples=400)
    @given(st.sampled_from(ACTOR_BUILDERS), st.integers(0, 200), st.sampled_from(UNEXPECTED_VALUES))
    def check_import(build_actor, index, unexpected_value):
        actor = deepcopy(build_actor())
        container, key = (slots := list(iter_json_slots(actor)))[index % len(slots)]
        container[key] = unexpected_value
        with suppress(RuleViolationError):
            game, batch = (
                campaign_fixture.load_game(),
                actor_files.parse_actor_files([("actor.json", encode_actor(actor))]),
            )
            [form] = build_options_forms(game, batch.actors, None)
            [result] = importing.import_actors(game, [(form.actor, form.get_import_options())])
            for row in [] if result.error else game.all(Character) + game.all(Community) + game.all(Threat):
                row.clean_fields(exclude=["campaign"])
                assert not UNSTORABLE_CHARACTER_PATTERN.search(f"{row.name}{row.gm_notes}{result}")

    check_import()


def test_an_import_ends_on_the_page_of_what_it_brought(campaign_fixture, gm):
    home = campaign_fixture.create_community()
    assert import_actors(gm, campaign_fixture, build_cypher_pc()).url == campaign_fixture.build_url(
        "characters:sheet", *campaign_fixture.load_game().all(Character)
    )
    assert import_actors(gm, campaign_fixture, build_cypher_npc()).url == campaign_fixture.build_url(
        "communities:detail", home
    )
    response = gm.get(import_actors(gm, campaign_fixture, build_cypher_npc(), build_cypher_pc()).url)
    assert response.request["PATH_INFO"] == campaign_fixture.build_url("characters:party")
    assert "nothing new to import" in response.text


def test_two_exports_of_one_actor_are_pointed_out(campaign_fixture, gm):
    assert (
        gm.get(upload_actors(gm, campaign_fixture, build_cypher_pc(), build_cypher_pc()).url).text.count(
            "has the same name"
        )
        == 1
    )


def test_a_secret_block_that_only_tags_an_item_is_no_note_for_the_gm(campaign_fixture, gm):
    actor = build_cypher_pc()
    for name, secret in (("Claws", "#Wolf Form @Ruk"), ("Ring", "@Ruk wants it")):
        block = f'<section class="secret"><p>{secret}</p></section>'
        actor["items"].append({"name": name, "type": "equipment", "system": {"description": block}})
    actor["items"] += [build_document("Wolf Form", "tag"), build_document("Ruk", "recursion")]
    import_actors(gm, campaign_fixture, actor)
    [pc] = campaign_fixture.load_game().all(Character)
    assert "Ring: @Ruk wants it" in pc.gm_notes
    assert "Claws" not in pc.gm_notes


LONG_TEXT = " ".join(f"word{number}" for number in range(300))


def test_long_descriptions_arrive_whole_and_survive_an_edit(campaign_fixture, player):
    items = [
        build_document("Scan", "ability", description=f"<p>{LONG_TEXT}</p><p>End.</p>"),
        build_document("Orb", "cypher", effect=LONG_TEXT),
    ]
    import_actors(player, campaign_fixture, build_cypher_pc(items=items))
    game = campaign_fixture.load_game()
    pc, orb = game.first(Character), game.first(Item)
    submit_form(player, campaign_fixture.build_url("characters:change", pc, "items", orb), quantity=2)
    assert game.first(Ability).notes == f"{LONG_TEXT}\n\nEnd."
    assert (campaign_fixture.reload_row(orb).notes, campaign_fixture.reload_row(orb).quantity) == (
        LONG_TEXT,
        2,
    )
    assert player.get(campaign_fixture.build_url("characters:sheet", pc)).text.count("word299") == 2


def test_a_description_past_the_limit_is_refused_and_not_cut(campaign_fixture, gm):
    page = import_actors(
        gm,
        campaign_fixture,
        build_cypher_pc(items=[build_document("Tome", "oddity", description="x" * 20_001)]),
    )
    assert "Tome: Notes has 20,001 characters" in page.text
    assert not campaign_fixture.load_game().all(Character)


@pytest.mark.parametrize(
    ("kind", "body", "notes"),
    [
        ("ability", {"basic": {"cost": "2+", "pool": "Intellect"}}, "Cost: 2+ Intellect."),
        ("ability", {"basic": {"cost": "0", "pool": "Might"}}, ""),
        ("ability", {"costPoints": 1, "costPool": "Pool"}, "Cost: 1."),
        ("artifact", {"depletion": "1 in [[/r d6 # Depletion roll]]"}, "Depletion: 1 in d6."),
        (
            "artifact",
            {"depletion": {"isDepleting": True, "die": "d20", "threshold": 2}},
            "Depletion: 2 in d20.",
        ),
        (
            "attack",
            {"basic": {"damage": 4, "range": "Long", "notes": "Loud"}},
            "Damage: 4. Range: Long.\n\nLoud",
        ),
        ("armor", {"armorValue": 2, "speedCost": 0}, "Armor: 2."),
        ("cypher", {"form": "A ring", "effect": "Glows."}, "Form: A ring.\n\nGlows."),
        ("cypher", {"form": "Vexmarrow’s ring", "identified": False}, ""),
    ],
)
def test_an_items_particulars_go_in_its_notes(kind, body, notes):
    [actor] = actor_files.parse_actor_files(
        [("a.json", encode_actor(build_cypher_pc(items=[build_document("It", kind, **body)])))]
    ).actors
    assert actor.items[0].notes == notes


def test_text_with_no_field_of_its_own_joins_the_notes_once_and_replaces_nothing(campaign_fixture, gm):
    pc, name = campaign_fixture.create_character("Maren", notes="Written here."), LONG_TEXT[:90].strip()
    items = [
        build_document("Climbing", "skill", description="Ropes only."),
        build_document("Io", "material", description='Warm.<section class="secret">Vexmarrow</section>'),
        build_document(name, "oddity"),
    ]
    actor = build_cypher_pc(items=items)
    del actor["system"]["notes"]
    for _ in range(2):
        import_actors(gm, campaign_fixture, actor)
        assert (
            campaign_fixture.reload_row(pc).notes
            == f"Written here.\n\nClimbing: Ropes only.\n\nIo: Warm.\n\nOddity: {name}"
        )
    assert "Io: Vexmarrow" in campaign_fixture.reload_row(pc).gm_notes


def test_a_long_government_or_modification_is_kept_whole_in_the_overview(campaign_fixture, gm):
    actor = build_cypher_community()
    actor["system"]["notes"] = f"<p>Government: {LONG_TEXT}</p><p>Modifications: Many {LONG_TEXT}</p>"
    import_actors(gm, campaign_fixture, actor)
    before = campaign_fixture.read_rows()
    import_actors(gm, campaign_fixture, actor)
    assert (
        campaign_fixture.load_game().first(Community).overview
        == f"On stilts.\n\nGovernment: {LONG_TEXT}\n\nModification: Many {LONG_TEXT}"
    )
    assert campaign_fixture.read_rows() == before
