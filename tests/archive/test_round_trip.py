import gzip
import json
from datetime import time

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import JSONField

from archive.campaign_file import file_format
from archive.campaign_file.exporting import export_campaign
from archive.campaign_file.importing import import_campaign
from campaigns.models import Campaign, LedgerEntry
from campaigns.persistence import ledger, undo
from campaigns.persistence.game import Game
from campaigns.services import memberships
from characters.models import Character
from characters.services import roster
from communities.models import Community, Modifier
from downtime.models import Schedule
from downtime.time import scheduled_advance
from maps.models import Layout, Picture
from tests.archive.campaigns import advance_one_month, simulate_years
from tests.archive.store_export import STORED_DIRECTORY
from tests.fixtures import create_client, get_or_create_user

SPECIAL_CHARACTERS_NAME = 'K\'thal & "Sons" <3 @everyone 🜁'


def copy_campaign(campaign):
    imported = import_campaign(export_campaign(campaign), get_or_create_user("heir"))
    assert imported.warnings == []
    return imported.member.campaign


def test_every_model_is_exported_or_listed_as_left_out():
    project_models = [
        model for model in apps.get_models() if not model.__module__.startswith(("django.", "allauth."))
    ]
    exported_models = {*file_format.get_row_models().values(), *file_format.EXPORTED_NON_ROW_MODELS}
    assert set(project_models) - exported_models == file_format.get_excluded_models().keys()


def test_every_json_field_is_checked():
    fields = [
        field for model in file_format.get_row_models().values() for field in model._meta.concrete_fields
    ]
    unchecked = [field for field in fields if isinstance(field, JSONField) and not field.validators]
    validators = file_format.get_field_validators()
    assert [str(field) for field in unchecked if (field.model, field.name) not in validators] == []


def test_a_copy_of_the_demo_exports_the_same_file(demo_campaign):
    copy = copy_campaign(demo_campaign)
    assert export_campaign(copy) == export_campaign(demo_campaign)
    picture = Picture.objects.get(campaign=copy, pk=Game(copy).first(Layout).picture_id)
    assert bytes(picture.data) == bytes(Picture.objects.get(campaign=demo_campaign).data)


def test_a_copy_can_be_undone_to_its_first_day_and_redone(demo_campaign):
    copy, before = copy_campaign(demo_campaign), json.loads(export_campaign(demo_campaign))["rows"]
    with ledger.lock_game(copy.pk) as game:
        first_number = undo.get_undoable_entries(game).last().number
        undo.rewind_to_entry(game, first_number)
        connection.check_constraints()
        assert game.all(Community) == []
        undo.redo_entry(game, first_number)
    assert json.loads(export_campaign(copy))["rows"] == before
    assert json.loads(export_campaign(demo_campaign))["rows"] == before


def test_keys_are_new_everywhere_but_in_peoples_words(campaign_fixture):
    uuid_in_text = "12345678-1234-4234-8234-123456789abc"
    town = campaign_fixture.create_community(SPECIAL_CHARACTERS_NAME, overview=f"See {uuid_in_text}")
    campaign_fixture.add(Modifier(community_id=town.pk, label="Siege", source=f"siege:{town.pk}"))
    copy = Game(copy_campaign(campaign_fixture.campaign))
    [copied_community] = copy.all(Community)
    assert copied_community.pk != town.pk
    assert (copied_community.name, copied_community.overview) == (
        SPECIAL_CHARACTERS_NAME,
        f"See {uuid_in_text}",
    )
    assert copy.first(Modifier).source == f"siege:{copied_community.pk}"
    assert str(town.pk) not in str(list(copy.campaign.ledger.values("changes")))


def test_a_time_just_past_the_second_is_written_the_same_again(campaign_fixture):
    campaign_fixture.create_community()
    campaign_fixture.campaign.ledger.update(made_at="2027-01-05T20:59:37.000400Z")
    assert export_campaign(copy_campaign(campaign_fixture.campaign)) == export_campaign(
        campaign_fixture.campaign
    )


def test_a_copy_rolls_the_same_dice(campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        game.get_next_attempt_dice("Test", "subject")
    games = campaign_fixture.load_game(), Game(copy_campaign(campaign_fixture.campaign))
    first, second = (
        [game.get_next_attempt_dice("Test", "subject").roll(100) for _ in range(5)] for game in games
    )
    assert first == second


def test_the_file_lets_nobody_in_and_characters_wait_for_an_invite(campaign_fixture):
    campaign_fixture.create_character()
    invite = memberships.create_invite(campaign_fixture.load_game())
    text = export_campaign(campaign_fixture.campaign).decode()
    assert not any(
        str(secret) in text
        for secret in (invite.token, campaign_fixture.campaign.share_token, campaign_fixture.player.pk)
    )
    copy = copy_campaign(campaign_fixture.campaign)
    assert [membership.user.username for membership in copy.memberships.all()] == ["heir"]
    assert copy.share_token != campaign_fixture.campaign.share_token
    invite = memberships.create_invite(Game(copy), character_id=Game(copy).first(Character).pk)
    membership = memberships.accept_invite(invite, campaign_fixture.player.user)
    copy.refresh_from_db()
    assert [pc.name for pc in roster.list_own_characters(Game(copy, membership))] == ["Ketta"]


def test_a_gm_exports_and_anyone_imports_in_the_browser(campaign_fixture, gm, player, outsider):
    campaign_fixture.create_community()
    assert player.get(campaign_fixture.build_url("archive:export")).status_code == 403
    download = gm.get(campaign_fixture.build_url("archive:export"))
    assert download["Content-Disposition"] == 'attachment; filename="test.aldeia.json"'
    page = outsider.post("/import/", {"file": SimpleUploadedFile("a.json", download.content)}, follow=True)
    assert page.redirect_chain == [("/c/test-2/", 302)]
    assert "Thawl" in page.text


@pytest.mark.parametrize("version", range(1, file_format.VERSION + 1))
def test_a_stored_file_of_each_format_still_opens(db, version):
    data = gzip.decompress((STORED_DIRECTORY / f"format-{version}.json.gz").read_bytes())
    campaign = import_campaign(data, get_or_create_user("heir")).member.campaign
    assert "Lanternfall" in create_client(get_or_create_user("heir")).get(campaign.get_absolute_url()).text
    assert LedgerEntry.objects.count() == len(json.loads(data)["ledger"])
    assert Campaign.objects.get().slug == "the-glass-reach"


@pytest.mark.slow
def test_a_copy_of_a_ten_year_campaign_is_the_same_and_advances_the_same(campaign_fixture):
    original = simulate_years(campaign_fixture, 10)
    copy = copy_campaign(original)
    assert Game(copy).date == "Month 1, day 1, year 11"
    assert export_campaign(copy) == export_campaign(original)
    assert simulate_three_months(copy) == simulate_three_months(original)


def test_a_copy_of_the_demo_advances_the_same(demo_campaign):
    copy = copy_campaign(demo_campaign)
    assert simulate_three_months(copy) == simulate_three_months(demo_campaign)


def simulate_three_months(campaign):
    with ledger.lock_game(campaign.pk) as game:
        recaps = [advance_one_month(game) for _ in range(3)]
    assert all(recaps)
    return recaps, json.loads(export_campaign(campaign))["rows"]


def test_the_schedule_comes_along_paused(campaign_fixture):
    scheduled_advance.start_schedule(
        Schedule(campaign=campaign_fixture.campaign, every=14, at=time(19, 30), zone="Europe/Lisbon")
    )
    schedule = Schedule.objects.get(campaign=copy_campaign(campaign_fixture.campaign))
    assert str(schedule) == "1 month every 2 weeks on Sunday at 19:30, Europe/Lisbon"
    assert schedule.paused == "This campaign was imported."
