"""Regression tests for bugs reported in similar tools. Those that need a browser are in tests/browser/."""

import gzip
import json
import re
from datetime import date
from functools import partial
from itertools import permutations

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from archive.campaign_file.exporting import export_campaign
from archive.campaign_file.importing import import_campaign
from campaigns.models import Campaign, GameRow
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.realtime.hub import load_snapshot
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character, Item, Skill
from communities.models import Community, Resident, Structure
from destiny_site import demo
from downtime.models import Event, Schedule, Task
from downtime.rules import house_rules
from downtime.time import scheduled_advance
from integrations.models import Post, Webhook
from tests.api.test_endpoints import ApiClient
from tests.archive.store_export import STORED_DIRECTORY
from tests.downtime.driver import DowntimeDriver
from tests.fixtures import CampaignFixture, create_client, get_or_create_user, parse_form_data, submit_form
from tests.integrations.discord import fake_server
from tests.integrations.foundry import actors
from tests.integrations.foundry.test_import import import_actors, upload_actors
from tests.site.crawl import classify_url, crawl_pages, get_body_text, list_forms, rollback_changes

SPECIAL_CHARACTER_NAME = 'K\'thal & "Sons" <3 @everyone'


@pytest.fixture
def downtime_driver(campaign_fixture):
    return DowntimeDriver(campaign_fixture)


@pytest.fixture
def read_public_outputs(campaign_fixture, player, monkeypatch):
    """A function that returns all text that reaches a player or a link holder, by URL or channel name."""
    monkeypatch.setattr("campaigns.realtime.hub.close_old_connections", lambda: None)
    Webhook.objects.create(
        campaign=campaign_fixture.campaign, number=fake_server.WEBHOOK_ID, token=fake_server.WEBHOOK_TOKEN
    )
    api = ApiClient(campaign_fixture.player.user, campaign_fixture.campaign.slug)

    def read_outputs():
        pages = crawl_pages(player, campaign_fixture.build_url("campaigns:home"), per_kind=1)
        return {
            **{url: get_body_text(page) for url, page in pages.items()},
            "shared page": Client().get(campaign_fixture.campaign.shared_path).text,
            "stream": load_snapshot(campaign_fixture.campaign.pk, with_board=True).board_frame.decode(),
            "API": "".join(api.get(path).text for path in ("", "/communities", "/chronicle")),
            "Discord": "".join(Post.objects.values_list("content", flat=True)),
        }

    return read_outputs


def prepare_advance_confirmation(campaign_fixture, gm, amount=1, unit="month"):
    """Open an advance preview, and return a function that submits its Confirm form."""
    preview = gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": amount, "unit": unit})
    return partial(
        gm.post, campaign_fixture.build_url("downtime:confirm"), parse_form_data(preview), follow=True
    )


def test_the_new_year_is_the_same_on_every_page_export_and_post(
    campaign_fixture, gm, downtime_driver, read_public_outputs
):
    downtime_driver.advance_time(309, "day")
    assert campaign_fixture.load_game().date == "Month 10, day 31, year 1"
    Post.objects.all().delete()
    prepare_advance_confirmation(campaign_fixture, gm, 4, "day")()
    outputs = read_public_outputs()
    mastheads = [
        element.text() for html in outputs.values() for element in LexborHTMLParser(html).css(".masthead")
    ]
    assert len(mastheads) > 10
    copy = Game(
        import_campaign(
            export_campaign(campaign_fixture.campaign), get_or_create_user("heir")
        ).member.campaign
    )
    printed = gm.get(campaign_fixture.build_url("archive:print", downtime_driver.town)).text
    for text in (*mastheads, outputs["stream"], outputs["API"], outputs["Discord"], printed, copy.date):
        assert "Month 1, day 1, year 2" in text


@pytest.mark.parametrize(
    ("page", "field"),
    [
        (["campaigns:calendar"], "month"),
        (["campaigns:house_rules", "events"], "event_n"),
        (["campaigns:house_rules", "morale"], "morale_interval"),
        (["downtime:schedule"], "amount"),
    ],
)
def test_a_period_of_zero_is_a_field_error(db, page, field):
    campaign_fixture = CampaignFixture(rule_sets=["destiny", "morale"])
    before = campaign_fixture.read_rows()
    assert (
        f'id="id_{field}_error"'
        in submit_form(
            create_client(campaign_fixture.gm.user), campaign_fixture.build_url(*page), **{field: 0}
        ).text
    )
    assert (campaign_fixture.read_rows(), Schedule.objects.exists()) == (before, False)


@pytest.mark.parametrize(("part", "field"), [("calendar", "month"), ("house_rules", "event_n")])
def test_an_imported_period_of_zero_is_refused(campaign_fixture, part, field):
    document = json.loads(export_campaign(campaign_fixture.campaign))
    document["rows"]["campaigns.world"][0][part] = {field: 0}
    with pytest.raises(RuleViolationError, match=field):
        import_campaign(json.dumps(document).encode(), get_or_create_user("heir"))
    assert Campaign.objects.count() == 1


@pytest.mark.parametrize("order", sorted(set(permutations(["tab", "tab", "schedule"]))))
def test_two_tabs_and_the_schedule_give_one_roll_and_one_payout(campaign_fixture, gm, downtime_driver, order):
    """One after another, as the lock makes them. test_races.py has them arrive together."""
    downtime_driver.advance_time(2)
    downtime_driver.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.MONTHLY))
    downtime_driver.enqueue_task(pc := downtime_driver.create_pc(xp=0), "experience", repeat=True)
    due = Schedule.objects.create(
        campaign=campaign_fixture.campaign, first=date(2020, 1, 5), next_run=timezone.now()
    )
    tabs, was_rejected = [prepare_advance_confirmation(campaign_fixture, gm) for _ in range(2)], []
    for actor in order:
        if actor == "tab":
            was_rejected.append("The clock has moved already" in tabs.pop()().text)
        else:
            scheduled_advance.run_due_advance(due.campaign_id, due.next_run)
    assert (
        campaign_fixture.load_game().date,
        len(downtime_driver.list_rows(Event)),
        campaign_fixture.reload_row(pc).xp,
    ) == ("Month 4, day 1, year 1", 1, 1)
    assert was_rejected == [order[0] == "schedule", True]


def test_a_secret_npc_at_a_public_structure_is_in_no_page_reply_or_stream(
    campaign_fixture, gm, player, downtime_driver, read_public_outputs
):
    hall = campaign_fixture.add(Structure(community_id=downtime_driver.town.pk, name="Moot hall"))
    spy = campaign_fixture.add(
        Resident(
            community_id=downtime_driver.town.pk,
            name="Vexmarrow",
            structure_id=hall.pk,
            amount=2,
            secret=True,
        )
    )
    outputs = read_public_outputs()
    assert "Moot hall" in outputs[campaign_fixture.build_url("communities:detail", downtime_driver.town)]
    assert [source for source, text in outputs.items() if "Vexm" in text or str(spy.pk) in text] == []
    search = campaign_fixture.build_url("search:search") + "?q=Vexm"
    assert "Nothing has those words" in player.get(search).text
    assert "Vexmarrow" in gm.get(search).text


@pytest.mark.parametrize("secret", [True, False], ids=["secret", "control"])
def test_time_passes_a_secret_event_and_nobody_hears_of_it(
    campaign_fixture, gm, downtime_driver, read_public_outputs, secret
):
    downtime_driver.open_event("vermin", secret=secret)
    assert "Vermin" in prepare_advance_confirmation(campaign_fixture, gm, 3)().text
    sources_with_event = {
        source for source, text in read_public_outputs().items() if "vermin infestation" in text.lower()
    }
    expected = {
        campaign_fixture.build_url("campaigns:home"),
        campaign_fixture.build_url("downtime:chronicle"),
        "shared page",
        "stream",
        "API",
        "Discord",
    }
    assert sources_with_event == (set() if secret else sources_with_event | expected)


def test_an_old_character_is_read_past_the_empty_fields_of_a_newer_version(campaign_fixture, gm):
    actor = actors.build_legacy_cypher_pc()
    for pool in ("might", "speed", "intellect"):
        actor["data"]["pools"][pool]["edge"] = 0
    skill = actors.build_document(
        "Climbing", "skill", "data", version=1, skillLevel="Specialized", basic={"rating": "Trained"}
    )
    cypher = actors.build_document("Spark", "cypher", "data", version=1, level=5, basic={"level": ""})
    import_actors(gm, campaign_fixture, actor | {"items": [skill, cypher]})
    game = campaign_fixture.load_game()
    assert (game.first(Character).intellect, game.first(Character).intellect_edge) == (16, 2)
    assert (game.first(Skill, name="Climbing").level, game.first(Item).level) == (2, 5)


def test_a_character_of_an_unknown_version_is_refused_and_leaves_no_empty_sheet(campaign_fixture, gm):
    page = upload_actors(
        gm, campaign_fixture, actors.build_document("Maren", "PC", "data", attributes={"might": 9})
    )
    assert "it has no Might Pool" in page.text
    assert not campaign_fixture.load_game().all(Character)


@pytest.mark.slow
def test_every_button_works_when_everything_has_an_awkward_name(db):
    with ledger.lock_game(demo.create_campaign().pk) as game:
        for model in apps.get_models():
            if issubclass(model, GameRow) and any(field.name == "name" for field in model._meta.fields):
                for row in game.all(model):
                    row.name = row.name and f"{SPECIAL_CHARACTER_NAME} {row.serial}"
        ledger.commit_changes(game, "Renamed")
    gm = create_client(get_or_create_user(demo.GM_USERNAME))
    pages = crawl_pages(gm, "/c/demo/", per_kind=1, per_route=2)
    outputs = [get_body_text(page) for page in pages.values() if "html" in page.get("Content-Type", "")]
    assert sum("&lt;3 @everyone" in text for text in outputs) > 50
    assert not any(re.search(r'"Sons"|<3 @|&amp;(lt|quot|amp);', text) for text in outputs)
    statuses = {}
    for form in {classify_url(form.action)[0]: form for form in list_forms(pages)}.values():
        for url, button_data in form.buttons[:1] if form.method == "post" else ():
            with rollback_changes():
                statuses[url] = (
                    create_client(get_or_create_user(demo.GM_USERNAME))
                    .post(url, form.get_initial_data() | button_data)
                    .status_code
                )
    assert len(statuses) > 50
    assert {url: status for url, status in statuses.items() if status >= 400} == {}


def test_an_awkward_name_survives_buttons_edits_export_and_import(campaign_fixture, player):
    submit_form(
        player, campaign_fixture.build_url("characters:new"), name=SPECIAL_CHARACTER_NAME, type="glaive"
    )
    pc = campaign_fixture.load_game().first(Character)
    submit_form(player, campaign_fixture.build_url("characters:edit", pc), shins=3)
    submit_form(player, campaign_fixture.build_url("downtime:queue", pc, "experience"))
    assert (
        "&lt;3 @everyone" in player.post(campaign_fixture.build_url("characters:away", pc), follow=True).text
    )
    copy = Game(
        import_campaign(
            export_campaign(campaign_fixture.campaign), get_or_create_user("heir")
        ).member.campaign
    )
    assert (copy.first(Task).character.name, copy.first(Character).shins) == (SPECIAL_CHARACTER_NAME, 3)


def test_saving_the_notes_of_a_released_campaign_changes_only_the_notes(db):
    data = gzip.decompress((STORED_DIRECTORY / "format-1.json.gz").read_bytes())
    campaign, gm = (
        import_campaign(data, get_or_create_user("heir")).member.campaign,
        create_client(get_or_create_user("heir")),
    )
    url = f"{campaign.get_absolute_url()}communities/{Game(campaign).first(Community).pk}/edit/"
    assert gm.post(url, {**parse_form_data(gm.get(url)), "gm_notes": "New"}, follow=True).status_code == 200
    assert [change["after"] for change in campaign.ledger.latest("number").changes] == [{"gm_notes": "New"}]
