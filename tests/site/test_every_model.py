"""Renames, hides and removes a row of every game model. The models come from the app registry."""

import re

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from campaigns.models import Campaign, GameRow, World
from campaigns.persistence import identity_map, ledger, removal, undo
from campaigns.persistence.game import Game
from campaigns.persistence.revert.integrity import find_missing_references
from campaigns.presenters import removal_preview
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from crafting.models import Project
from downtime.models import Task
from downtime.time import simulation
from tests.fixtures import create_client, read_stored_rows
from tests.site.crawl import classify_url, crawl_pages, get_body_text, rollback_changes
from tests.site.queries import READ_TABLE_PATTERN, WRITTEN_TABLE_PATTERN, capture_table_names
from tests.site.samples import add_missing_rows

NEW_NAME = "Quillonthar"
VALID_STATUSES = {200, 302, 404}
GAME_MODELS = [model for model in apps.get_models() if issubclass(model, GameRow)]


def list_models(field_name=None):
    models = [
        model for model in GAME_MODELS if not field_name or field_name in model._meta._forward_fields_map
    ]
    return [pytest.param(model, id=model._meta.label) for model in models if model is not World]


@pytest.fixture(scope="module", autouse=True)
def every_model_has_a_row(module_demo):
    with ledger.lock_game(module_demo.campaign.pk) as game:
        add_missing_rows(game)
        ledger.commit_changes(game, "Added samples")


@pytest.fixture
def game(demo):
    demo.campaign.refresh_from_db()
    return Game(demo.campaign, demo.campaign.memberships.get(user=demo.gm), locked=True)


def choose_row(game, model, rows=None):
    """Return the public row that other rows refer to most often, since it has the most dependents."""
    stored_text = str([row.__dict__ for other in GAME_MODELS for row in game.all(other)])
    return max(rows or game.all(model), key=lambda row: (not row.is_secret, stored_text.count(str(row.pk))))


def get_place(row):
    return place if isinstance(place := getattr(row, "place", None), GameRow) else row


def get_progress(game):
    progress = {task.pk: task.progress for task in game.all(Task)}
    return progress | {project.pk: (project.passed, project.ticks) for project in game.all(Project)}


def advance_month(game):
    # An open conflict blocks advancing time, and a removal may leave one open.
    try:
        simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))
    except RuleViolationError:
        game.reset()
    ledger.commit_changes(game, "Advanced")


@pytest.fixture(scope="module")
def read_tables_by_url(module_demo, every_model_has_a_row):
    """The tables that each of the GM's menu pages and detail pages reads when nothing is cached."""
    gm_pages, client, result = module_demo.gm_pages, create_client(module_demo.gm), {}
    menu_urls = {classify_url(url): url for url in gm_pages if url.count("/") <= 4 and "?" not in url}
    detail_urls = [url for url in gm_pages if classify_url(url)[0].endswith("<uuid:pk>/")]
    for url in (*menu_urls.values(), *detail_urls):
        with capture_table_names(READ_TABLE_PATTERN) as result[url], rollback_changes():
            identity_map._get_table_cache.cache_clear()
            assert client.get(url).status_code in VALID_STATUSES, url
    return result


def list_broken_pages(demo, read_tables_by_url, written_tables):
    """Fetch the pages that read one of `written_tables`. The others have the same inputs as before."""
    # Every commit increments the campaign's revision, and every page reads that row.
    changed_tables = written_tables - {Campaign._meta.db_table}
    urls = [url for url, read_tables in read_tables_by_url.items() if read_tables & changed_tables]
    assert urls
    client = create_client(demo.gm)
    return [url for url in urls if client.get(url).status_code not in VALID_STATUSES]


@pytest.mark.parametrize("model", list_models("name"))
def test_a_rename_loses_no_progress_and_changes_no_other_row(game, model):
    row, progress = choose_row(game, model), get_progress(game)
    row.name = NEW_NAME
    # A reconciler reverts the edit where the name is a copy of another row's.
    game.add_chronicle_entry("Something is renamed.")
    entry = ledger.commit_changes(game, "Renamed")
    assert get_progress(game) == progress
    assert [change for change in entry.changes if change["after"] is None] == []
    month_end = game.calendar.add_duration(game.today, 1, Unit.MONTH)
    renamed_result = simulation.advance_time(game, month_end)
    outcome = get_progress(game).values(), [shift.numbers for shift in renamed_result.shifts]
    game.reset()
    undo.undo_entry(game, entry.number)
    original_result = simulation.advance_time(game, month_end)
    assert list(get_progress(game).values()) == list(outcome[0])
    assert [shift.numbers for shift in original_result.shifts] == outcome[1]


@pytest.mark.parametrize("model", list_models("secret"))
def test_a_hidden_row_loses_no_progress_and_leaks_nowhere(demo, game, model):
    # No form hides a PC. A settlement or a group takes its name and secrecy from its place.
    row = choose_row(game, model, [row for row in game.all(model) if not getattr(row, "character_id", None)])
    key = row.pk
    for name in {"name", "label", "text"} & model._meta._forward_fields_map.keys():
        setattr(get_place(row), name, NEW_NAME)
    ledger.commit_changes(game, "Renamed")
    advance_month(game)
    if game.get(model, key) is None:
        undo.undo_entry(game, game.campaign.revision)
    progress = get_progress(game)
    get_place(game.get(model, key)).secret = True
    ledger.commit_changes(game, "Hid")
    assert get_progress(game) == progress
    pages = crawl_pages(create_client(demo.player), demo.campaign.get_absolute_url(), per_kind=3, per_route=6)
    pages |= crawl_pages(Client(), demo.campaign.shared_path)
    assert [url for url, page in pages.items() if page.status_code >= 400] == []
    leak_pattern = re.compile(f".{{0,80}}(?:{NEW_NAME}|{key}).{{0,80}}")
    assert {
        url: leak[0] for url, page in pages.items() if (leak := leak_pattern.search(get_body_text(page)))
    } == {}


@pytest.mark.parametrize("model", list_models())
def test_a_removal_says_what_it_takes_leaves_a_playable_game_and_is_undone(
    demo, game, read_tables_by_url, model
):
    row, rows_before = choose_row(game, model), read_stored_rows(demo.campaign)
    progress, workers = get_progress(game), {task.pk: task.character.name for task in game.all(Task)}
    workers |= {project.pk: project.name for project in game.all(Project)}
    try:
        preview = removal_preview.preview_removal(game, row)
    except RuleViolationError:
        assert read_stored_rows(demo.campaign) == rows_before
        return
    removal.remove_row(game, row)
    with capture_table_names(WRITTEN_TABLE_PATTERN) as written_tables:
        number = ledger.commit_changes(game, "Removed").number
    connection.check_constraints()
    remaining = get_progress(game)
    assert all(remaining[key] == progress[key] for key in remaining.keys() & progress.keys())
    lost_names = {workers[key] for key in progress.keys() - remaining.keys() - {row.pk}}
    assert [name for name in lost_names if name not in repr(preview)] == []
    rows = [row for model in GAME_MODELS for row in game.all(model)]
    assert [row for row in rows if any(find_missing_references(game, row))] == []
    assert list_broken_pages(demo, read_tables_by_url, written_tables) == []
    advance_month(game)
    undo.rewind_to_entry(game, number)
    assert read_stored_rows(demo.campaign) == rows_before
