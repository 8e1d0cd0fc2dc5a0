"""History that has named a row is hidden from players when the row is made secret."""

import pytest

from campaigns.models import ChronicleEntry
from campaigns.persistence import ledger, removal, undo
from communities.models import Community, Resident
from tests.fixtures import submit_form


@pytest.fixture
def resident(campaign_fixture):
    return campaign_fixture.add(Resident(community_id=campaign_fixture.create_community().pk, name="Orrin"))


def commit_chronicle_entry(campaign_fixture, text, *subjects):
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry(text, subjects=subjects)
    return campaign_fixture.campaign.revision


def edit_row(campaign_fixture, row, **values):
    with campaign_fixture.edit_and_commit() as game:
        for name, value in values.items():
            setattr(game.get(type(row), row.pk), name, value)
    return campaign_fixture.campaign.revision


def list_public_lines(campaign_fixture):
    return [
        line.text
        for line in campaign_fixture.load_game(campaign_fixture.player)
        .query_history(ChronicleEntry)
        .reverse()
    ]


def test_lines_are_hidden_with_their_subject_and_shown_with_it_again(campaign_fixture, resident):
    texts = ["The courier arrives.", "Orrin leaves.", "Orrinsford floods."]
    commit_chronicle_entry(campaign_fixture, texts[0], resident)
    for text in texts[1:]:
        commit_chronicle_entry(campaign_fixture, text)
    edit_row(campaign_fixture, resident, secret=True)
    assert list_public_lines(campaign_fixture) == texts[2:]
    assert campaign_fixture.load_game().query_history(ChronicleEntry).count() == 3
    edit_row(campaign_fixture, resident, secret=False)
    assert list_public_lines(campaign_fixture) == texts


def test_a_line_that_uses_a_former_name_is_hidden(campaign_fixture, resident):
    commit_chronicle_entry(campaign_fixture, "Orrin leaves.")
    edit_row(campaign_fixture, resident, name="The Stranger", secret=True)
    assert list_public_lines(campaign_fixture) == []


def test_lines_about_the_parts_of_a_secret_are_hidden(campaign_fixture, resident):
    commit_chronicle_entry(campaign_fixture, "The courier arrives.", resident)
    edit_row(campaign_fixture, campaign_fixture.load_game().first(Community), secret=True)
    assert list_public_lines(campaign_fixture) == []


def test_a_public_namesake_keeps_its_lines(campaign_fixture, resident):
    namesake = campaign_fixture.add(Resident(community_id=resident.community_id, name="Orrin"))
    commit_chronicle_entry(campaign_fixture, "Orrin sings.", namesake)
    commit_chronicle_entry(campaign_fixture, "Orrin spies.", resident)
    edit_row(campaign_fixture, resident, secret=True)
    assert list_public_lines(campaign_fixture) == ["Orrin sings."]


def test_removing_a_secret_does_not_reveal_it(campaign_fixture, resident):
    commit_chronicle_entry(campaign_fixture, "Orrin leaves.", resident)
    edit_row(campaign_fixture, resident, secret=True)
    with campaign_fixture.edit_and_commit() as game:
        removal.remove_row(game, game.get(Resident, resident.pk))
    assert list_public_lines(campaign_fixture) == []


def test_undo_and_redo_move_lines_with_their_subject(campaign_fixture, resident):
    commit_chronicle_entry(campaign_fixture, "Orrin leaves.", resident)
    number = edit_row(campaign_fixture, resident, secret=True)
    undo.undo_entry(campaign_fixture.load_game(), number)
    commit_chronicle_entry(campaign_fixture, "Orrin returns.", resident)
    assert list_public_lines(campaign_fixture) == ["Orrin leaves.", "Orrin returns."]
    undo.redo_entry(campaign_fixture.load_game(), number)
    assert list_public_lines(campaign_fixture) == []


def test_a_line_that_is_redone_after_its_subject_was_made_secret_is_hidden(campaign_fixture, resident):
    number = commit_chronicle_entry(campaign_fixture, "Orrin leaves.", resident)
    undo.undo_entry(campaign_fixture.load_game(), number)
    edit_row(campaign_fixture, resident, secret=True)
    undo.redo_entry(campaign_fixture.load_game(), number)
    assert list_public_lines(campaign_fixture) == []


def test_a_players_own_list_of_changes_stops_naming_it(campaign_fixture, resident, player):
    game = campaign_fixture.load_game(campaign_fixture.player)
    game.add_chronicle_entry("A gift.")
    ledger.commit_changes(game, "Gave a gift to Orrin")
    assert "Orrin" in player.get(campaign_fixture.build_url("campaigns:own_changes")).text
    edit_row(campaign_fixture, resident, secret=True)
    assert "Orrin" not in player.get(campaign_fixture.build_url("campaigns:own_changes")).text


@pytest.mark.parametrize("is_offer_accepted", [True, False])
def test_removing_a_player_offers_to_replace_the_shared_link(campaign_fixture, gm, client, is_offer_accepted):
    old_path, member_url = (
        campaign_fixture.campaign.shared_path,
        campaign_fixture.build_url("campaigns:member", campaign_fixture.player),
    )
    if is_offer_accepted:
        submit_form(gm, member_url, remove="")
    else:
        gm.post(member_url, {"remove": ""})
    assert client.get(old_path).status_code == (404 if is_offer_accepted else 200)
    assert client.get(campaign_fixture.campaign.shared_path).status_code == 200


def test_text_written_in_secret_is_a_dependent_of_the_entry_that_hid_its_row(campaign_fixture, resident):
    hiding_number = edit_row(campaign_fixture, resident, secret=True)
    renaming_number = edit_row(campaign_fixture, resident, name="Orrin the traitor")
    edit_row(campaign_fixture, resident, level=5, gm_notes="Poisoned the well")
    revert = undo.undo_entry(campaign_fixture.load_game(), hiding_number)
    assert [entry.number for entry in revert.dependents] == [renaming_number]
    restored = campaign_fixture.reload_row(resident)
    assert (restored.name, restored.secret, restored.level) == ("Orrin", False, 5)


def test_a_part_added_to_a_secret_is_a_dependent_of_the_entry_that_hid_it(campaign_fixture):
    town = campaign_fixture.create_community()
    hiding_number = edit_row(campaign_fixture, town, secret=True)
    campaign_fixture.add(Resident(community_id=town.pk, name="The spymaster"))
    undo.undo_entry(campaign_fixture.load_game(), hiding_number)
    assert campaign_fixture.load_game().all(Resident) == []


def test_text_that_was_replaced_before_a_reveal_comes_back_only_in_secret(campaign_fixture, resident):
    edit_row(campaign_fixture, resident, secret=True, notes="Poisoned the well")
    cleaning_number = edit_row(campaign_fixture, resident, notes="A courier")
    edit_row(campaign_fixture, resident, secret=False)
    undo.undo_entry(campaign_fixture.load_game(), cleaning_number)
    restored = campaign_fixture.reload_row(resident)
    assert (restored.notes, restored.secret) == ("Poisoned the well", True)
