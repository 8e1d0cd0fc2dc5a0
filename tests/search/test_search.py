import unicodedata
from uuid import uuid4

import pytest

from campaigns.declarations.search_sources import ModelSource
from campaigns.models import ChronicleEntry
from campaigns.persistence.game import Game
from characters.services import stock
from communities.models import Resident, Structure
from conflicts.models import Report
from crafting.models import Plan
from destiny_site import demo
from downtime.task_queue import queue_commands
from maps.models import District, Layout
from search.query import CampaignSearch, list_search_sources
from tests.fixtures import create_client, get_or_create_user


@pytest.fixture
def search_titles(campaign_fixture):
    def list_titles(query, member=None):
        search = CampaignSearch(campaign_fixture.load_game(member), query)
        return [hit.title for hit in search.search_rows()] + [line.text for line in search.search_chronicle()]

    return list_titles


def test_every_word_must_match_and_names_come_first(campaign_fixture, search_titles):
    town = campaign_fixture.create_community(overview="Known for its amber mill.")
    campaign_fixture.add(Structure(community_id=town.pk, name="Mill of Amber"))
    campaign_fixture.add(Structure(community_id=town.pk, name="Amber gate"))
    assert search_titles("amb MILL") == ["Mill of Amber", "Thawl"]


@pytest.mark.parametrize(
    "query", ["k’thal", "K'THAL", "elan", "ÉLAN", '"Sons" <3', "(50%)", "дом", "[a", "\\"]
)
def test_odd_words_are_found_in_rows_and_in_the_chronicle(campaign_fixture, search_titles, query):
    name = 'K\'thal & "Sons" <3 Élan (50%) Дом [a\\'
    campaign_fixture.create_community(name)
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry(f"{name} rose.")
    assert search_titles(query) == [name, f"{name} rose."]
    assert search_titles(".*") == []


@pytest.mark.parametrize("text_form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Šárka", "sarka"),
        ("Sarka", "ŠÁRKA"),
        ("Salvager’s", "salvager's"),
        ("Łódź", "lodz"),
        ("Straße", "STRASSE"),
        ("Nguyễn", "nguyen"),
        ("Işık", "isik"),
        ("Ёлкино", "ЕЛКИНО"),
        ("Мʼята", "м'ята"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
        ("硝子", "硝子"),
        ("ガラス", "ｶﾞﾗｽ"),
        ("한글", "한글"),
        ("שָׁלוֹם", "שלום"),
    ],
)
def test_any_script_matches_in_rows_and_history(campaign_fixture, text, query, text_form):
    text = unicodedata.normalize(text_form, text)
    campaign_fixture.create_community(overview=f"Æther… {text}!")
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry(f"{text} rose.")
        game.add_chronicle_entry("Nothing else did.")
    for query_form in ("NFC", "NFD"):
        search = CampaignSearch(campaign_fixture.load_game(), unicodedata.normalize(query_form, query))
        assert [hit.excerpt for hit in search.search_rows() if hit.title == "Thawl"] == [
            ("Æther… ", text, "!")
        ]
        assert [line.text for line in search.search_chronicle()] == [f"{text} rose."]


def test_hits_are_in_collation_order(campaign_fixture, search_titles):
    for name in ("Zora Qux", "Émile Qux", "anse Qux"):
        campaign_fixture.create_community(name)
    assert search_titles("qux") == ["anse Qux", "Émile Qux", "Zora Qux"]


def test_a_custom_plan_matches_once_by_name_or_description(campaign_fixture):
    campaign_fixture.add(Plan(name="Quillon lamp", level=3, about="Repels zorvath."))
    campaign_fixture.add(Plan(name="Quillon bomb", secret=True))
    for query in ("quillon", "zorvath"):
        hits = CampaignSearch(campaign_fixture.load_game(campaign_fixture.player), query).search_rows()
        assert [(hit.title, hit.kind) for hit in hits] == [("Quillon lamp", "level 3 plan")]


def test_logs_are_searched_without_their_secrets(campaign_fixture, player, gm):
    campaign_fixture.add(
        Report(conflict_id=uuid4(), name="Siege of Šárka", result="Won.", gm_result="Vexmarrow fled.")
    )
    campaign_fixture.add(Report(conflict_id=uuid4(), name="Vexmarrow’s raid", result="Lost.", secret=True))
    campaign_fixture.add(ChronicleEntry(text="Vexmarrow stirs.", concealed_by=str(uuid4())))
    search_url = campaign_fixture.build_url("search:search")
    assert "Siege of Šárka" in player.get(search_url, {"q": "sarka"}).text
    assert "Nothing has those words" in player.get(search_url, {"q": "vexmarrow"}).text
    log_hits = gm.get(search_url, {"q": "vexmarrow"}).context["log_hits"]
    assert [(hit.title, hit.secret) for _, hit in log_hits] == [
        ("Vexmarrow’s raid", True),
        ("Siege of Šárka", True),
    ]


def test_a_closed_conflict_matches_by_the_lines_that_the_viewer_may_read(campaign_fixture):
    def build_log(text):
        return [{"number": 1, "lines": [{"text": text, "icon": "swords", "tone": "plain"}]}]

    logs = {"log": build_log("Šárka rolls 17."), "gm_log": build_log("Vexmarrow flanks.")}
    campaign_fixture.add(Report(conflict_id=uuid4(), name="Siege", **logs))
    [(_, hit)] = CampaignSearch(campaign_fixture.load_game(campaign_fixture.player), "sarka").search_logs()
    assert hit.excerpt == ("", "Šárka", " rolls 17.")
    for query in ("vexmarrow", "swords"):
        assert CampaignSearch(campaign_fixture.load_game(campaign_fixture.player), query).search_logs() == []
    assert len(CampaignSearch(campaign_fixture.load_game(), "vexmarrow").search_logs()) == 1


def test_the_chronicle_filter_pages_through_its_matches(campaign_fixture, player):
    with campaign_fixture.edit_and_commit() as game:
        for index in range(52):
            game.add_chronicle_entry(f"Šárka {index}")
            game.add_chronicle_entry("Other")
    page = player.get(campaign_fixture.build_url("downtime:chronicle"), {"q": "sarka", "page": 2}).context[
        "lines"
    ]
    assert ([line.text for line in page], page.paginator.count) == (["Šárka 1", "Šárka 0"], 52)


def test_a_short_word_must_start_a_word(campaign_fixture, search_titles):
    town = campaign_fixture.create_community("Nation of Lanternfall")
    with campaign_fixture.edit_and_commit() as game:
        stock.add_stock(game, game.get(type(town), town.pk), "io", 4, "Found")
        game.add_chronicle_entry("Rations ran out.")
        game.add_chronicle_entry("Found 2 io.")
    # The lens's description has the word "iotum".
    assert search_titles("io") == ["Io ×4", "Salvager’s lens", "Found 2 io."]
    assert search_titles("fall") == ["Nation of Lanternfall"]


def test_a_task_is_found_by_its_kind_its_choices_and_who_does_it(campaign_fixture, search_titles):
    campaign_fixture.create_community()
    pc = campaign_fixture.create_character()
    with campaign_fixture.edit_and_commit() as game:
        queue_commands.enqueue_task(game, pc.pk, "relationship", {"name": "Oda the smith", "pool": "might"})
    [title] = search_titles("oda", campaign_fixture.player)
    assert title.startswith("Ketta’s ")
    assert search_titles("ketta relationship", campaign_fixture.player) == [title]


def test_a_secret_gives_a_player_no_hit_or_count(campaign_fixture, player, gm):
    town = campaign_fixture.create_community()
    hall = campaign_fixture.add(Structure(community_id=town.pk, name="Hall"))
    campaign_fixture.add(Resident(community_id=town.pk, name="Vexmarrow", structure_id=hall.pk, secret=True))
    campaign_fixture.add(Resident(community_id=town.pk, name="Quill", gm_notes="Serves Vexmarrow"))
    campaign_fixture.add(District(community_id=town.pk, name="Vexmarrow row"))
    campaign_fixture.add(Layout(community_id=town.pk, secret=True))
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry("Vexmarrow stirs.", secret=True)
    assert (
        "Nothing has those words"
        in player.get(campaign_fixture.build_url("search:search"), {"q": "Vexm"}).text
    )
    text = gm.get(campaign_fixture.build_url("search:search"), {"q": "Vexm"}).text
    assert "3 results" in text
    assert "Vexmarrow stirs." in text


def test_the_demo_keeps_its_secrets_and_every_hit_has_a_page(db):
    campaign = demo.create_campaign()
    public = CampaignSearch(Game(campaign), "vexmarrow")
    assert (public.search_rows(), public.search_chronicle()) == ([], [])
    assert all(hit.secret for hit in CampaignSearch(Game(campaign, is_gm=True), "vexmarrow").search_rows())
    player = create_client(get_or_create_user(demo.PLAYER_USERNAME))
    row_urls = {hit.icon: hit.url for hit in CampaignSearch(Game(campaign), "e").search_rows()}.values()
    log_urls = {hit.icon + hit.kind: hit.url for _, hit in CampaignSearch(Game(campaign), "t").search_logs()}
    assert {player.get(url, follow=True).status_code for url in log_urls.values()} == {200}
    assert public.search_logs() == []
    assert {player.get(url, follow=True).status_code for url in row_urls} == {200}


@pytest.mark.parametrize(
    ("query", "message"), [("x" * 101, "at most 100"), ("a\0", "Null"), (" ", "Type a name")]
)
def test_a_query_that_cannot_be_searched_for(campaign_fixture, player, query, message):
    assert message in player.get(campaign_fixture.build_url("search:search"), {"q": query}).text


def test_every_declared_field_exists_and_no_gm_field_is_public():
    sources = [source for source in list_search_sources() if isinstance(source, ModelSource)]

    assert len({source.model for source in sources}) == len(sources) > 0
    for source in sources:
        field_names = {field.name for field in source.model._meta.concrete_fields}
        assert {*source.fields, *source.gm_fields} <= field_names, source.model
        assert [name for name in source.fields if name.startswith("gm_")] == [], source.model
