import json
from functools import reduce
from operator import getitem

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from archive.campaign_file import file_format, importing, reading
from archive.campaign_file.exporting import export_campaign
from archive.campaign_file.importing import import_campaign
from campaigns.models import Campaign
from campaigns.persistence import undo
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from communities.models import Structure
from downtime.models import Schedule
from downtime.task_queue import queue_commands
from downtime.time import scheduled_advance
from maps.models import Shape
from tests.archive.campaigns import attach_map_picture
from tests.fixtures import get_or_create_user

UNKNOWN_ID = "99999999-9999-4999-8999-999999999999"
DELETE_KEY = object()


@pytest.fixture
def data(campaign_fixture):
    pc, town = campaign_fixture.create_character(), campaign_fixture.create_community()
    campaign_fixture.add(Structure(community_id=town.pk, name="Hall"))
    with campaign_fixture.edit_and_commit() as game:
        game.add(Shape(community_id=town.pk, points=[[0, 0], [5, 5]]))
        queue_commands.enqueue_task(game, pc.pk, "stores", {"supply": "food"})
    scheduled_advance.start_schedule(Schedule(campaign=campaign_fixture.campaign))
    return export_campaign(attach_map_picture(campaign_fixture.campaign))


def replace_json_value(data, path, value):
    document = json.loads(data)
    *steps, last = [int(step) if step.isdigit() else step for step in path.split("/")]
    container = reduce(getitem, steps, document)
    if value is DELETE_KEY:
        del container[last]
    else:
        container[last] = value
    return json.dumps(document).encode()


def get_import_error(data):
    with pytest.raises(RuleViolationError) as raised:
        import_campaign(data, get_or_create_user("heir"))
    assert Campaign.objects.count() == 1
    return str(raised.value)


HALL_PATH, WORLD_PATH = "rows/communities.structure/0", "rows/campaigns.world/0"


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", "foundry", "At format: this is not an Aldeia campaign"),
        ("version", 99, f"format 99, and this release reads up to format {file_format.VERSION}. Upgrade"),
        ("version", "1", 'At version: expected a whole number, found "1"'),
        ("ledger", DELETE_KEY, '"ledger" is missing'),
        ("campaign/name", "x" * 61, "at most 60 characters"),
        ("rows/accounts.user", [], '"accounts.user" is not a kind of row'),
        ("rows/campaigns.world", [], "one world, not 0"),
        ("rows/communities.structure", {}, "expected a list, found an object"),
        (
            f"{HALL_PATH}/community_id",
            UNKNOWN_ID,
            f"structure[0].community_id: no communities.community has the id {UNKNOWN_ID}",
        ),
        (f"{HALL_PATH}/community_id", DELETE_KEY, '"community_id" is missing'),
        (f"{HALL_PATH}/id", "7", "is not a UUID"),
        (f"{HALL_PATH}/colour", "red", '"colour" is not known'),
        (f"{HALL_PATH}/level", 11, "structure[0].level: 11 is refused"),
        (f"{HALL_PATH}/level", 2.5, "expected a whole number, found 2.5"),
        (f"{HALL_PATH}/level", True, "expected a whole number, found true"),
        (f"{HALL_PATH}/level", None, "cannot be null"),
        (f"{HALL_PATH}/level", float("nan"), "NaN is not a number that can be stored"),
        (f"{HALL_PATH}/serial", 2**31, "past the limit"),
        (f"{HALL_PATH}/kind", "", '"" is not one of "civic"'),
        (f"{HALL_PATH}/name", "a\0b", "NUL"),
        (f"{HALL_PATH}/name", "\ud83d", "half of a character"),
        (f"{WORLD_PATH}/calendar", {"month": 0}, "For “month”"),
        (f"{WORLD_PATH}/calendar", {"moons": 2}, "calendar.moons: Extra inputs"),
        (f"{WORLD_PATH}/calendar", [], "expected an object"),
        (f"{WORLD_PATH}/house_rules", {"boson_rod": 0}, "“boson_rod” runs from 1 to 20, not 0"),
        (f"{WORLD_PATH}/rule_sets", ["chess"], "This release knows"),
        (f"{WORLD_PATH}/rule_sets", json.loads("[" * 30 + "]" * 30), "nested more than 20 deep"),
        ("rows/characters.character/0/system", "d20", "This release knows cypher"),
        ("rows/maps.shape/0/points", [[0, 0], [1]], "points.1: List should have at least 2"),
        ("rows/downtime.task/0/kind", "juggling", "no such kind of task"),
        ("rows/downtime.task/0/kind", "own-7", "The rows do not fit together"),
        ("rows/downtime.task/0/choices", {"supply": "ale"}, "“supply” cannot be 'ale'"),
        ("schedule/zone", "Mars/Olympus", 'At schedule.zone: "Mars/Olympus" is refused'),
        ("schedule/at", "25:00", "is not a time of day"),
        ("ledger/1/number", 1, "must be above 1"),
        ("campaign/revision", 1, "at most the revision, 1"),
        ("ledger/0/made_at", "yesterday", "is not a time"),
        ("ledger/0/changes", [7], "changes.0: Input should be"),
        ("pictures/0/data", "PHN2Zy8+", "not a map picture"),
    ],
)
def test_a_flaw_is_named_with_its_place(data, path, value, message):
    assert message in get_import_error(replace_json_value(data, path, value))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:900], "the file ends too soon"),
        (lambda data: b"", "At line 1, column 1: the file ends too soon"),
        (lambda data: b'{"name": "Maren", "type": "pc", "items": []}', "a Foundry actor"),
        (lambda data: b"[]", "not an Aldeia campaign"),
        (lambda data: b"name,level", "At line 1, column 1: not JSON"),
        (lambda data: data.replace(b"Hall", b"H\xe4ll"), "not UTF-8"),
        (lambda data: b"[" * 1_000_000, "nested more than 20 deep"),
        (lambda data: b"9" * 10_000, "thousands of digits"),
        (lambda data: data.replace(b'"size": 10', b'"size": 10, "size": 20'), '"size" is given twice'),
    ],
)
def test_a_file_that_cannot_be_read(data, change, message):
    assert message in get_import_error(change(data))


def test_a_file_cut_anywhere_is_refused(data):
    assert all("At line" in get_import_error(data[:length]) for length in range(0, len(data) - 1, 97))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_campaign(data, encoding):
    saved = data.decode().replace("\n", "\r\n").encode(encoding)
    assert export_campaign(import_campaign(saved, get_or_create_user("heir")).member.campaign) == data


def test_a_field_that_an_older_release_lacked_takes_its_default(data):
    campaign = import_campaign(
        replace_json_value(data, f"{HALL_PATH}/size", DELETE_KEY), get_or_create_user("heir")
    ).member.campaign
    assert Game(campaign).first(Structure).size == 10


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("ledger/2/changes/0/after/level", "high", "expected a whole number"),
        (
            "ledger/2/changes/0",
            {"model": "campaigns.invite", "id": UNKNOWN_ID, "before": {}, "after": {}},
            "no entry",
        ),
    ],
)
def test_history_that_no_longer_fits_stays_readable_but_cannot_be_undone(data, path, value, cause):
    imported = import_campaign(replace_json_value(data, path, value), get_or_create_user("heir"))
    [warning] = imported.warnings
    assert warning.startswith(
        "One of the ledger’s entries can no longer be undone or redone. At ledger entry 3"
    )
    assert cause in warning
    game = Game(imported.member.campaign, imported.member)
    assert [entry.number for entry in undo.get_undoable_entries(game)] == [5, 4, 2, 1]
    assert game.campaign.ledger.count() == 5


def test_limits_are_stated(data, outsider, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 3)
    assert "and the limit is 3" in get_import_error(data)
    monkeypatch.setattr(importing, "MAX_UPLOAD_BYTES", 1_000_000)
    page = outsider.post("/import/", {"file": SimpleUploadedFile("a.json", bytes(1_500_000))})
    assert "1.5 MB, and the limit is 1 MB" in page.text
