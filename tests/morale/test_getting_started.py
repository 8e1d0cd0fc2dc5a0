from morale.models import Group, Person
from tests.fixtures import parse_form_data, submit_form
from tests.morale.helpers import get_group_size, submit_offer, update_row


def test_the_first_pc_joins_a_group_that_was_started_before_them(campaign_fixture):
    campaign_fixture.add(Group(name="Vexmarrow", secret=True))
    group = campaign_fixture.add(Group(name="Embers"))
    campaign_fixture.create_character()
    assert get_group_size(campaign_fixture, group) == 1


def test_a_pc_in_no_group_is_told_so_before_an_offer_and_can_be_brought_in(
    campaign_fixture, gm, player, group, pc, npc
):
    update_row(campaign_fixture, pc, group=None)
    page = player.get(campaign_fixture.build_url("morale:person", npc)).text
    assert "needs a group to join" in page
    assert "Make an offer" not in page
    gm.post(campaign_fixture.build_url("morale:bring_in", group))
    submit_offer(campaign_fixture, gm, npc, faces="6 6")
    assert campaign_fixture.reload_row(npc).group_id == group.pk


def test_pcs_are_not_brought_into_a_secret_group(campaign_fixture, gm, pc):
    update_row(campaign_fixture, pc, group=None)
    gm.post(
        campaign_fixture.build_url(
            "morale:bring_in", campaign_fixture.add(Group(name="Vexmarrow", secret=True))
        )
    )
    assert campaign_fixture.reload_row(pc).group_id is None


def test_a_first_meeting_is_offered_once(campaign_fixture, player, pc, npc):
    url = campaign_fixture.build_url("morale:person", npc)
    assert "First meeting" in player.get(url).text
    submit_form(player, campaign_fixture.build_url("morale:meet", npc))
    assert "First meeting" not in player.get(url).text


def test_someone_to_recruit_is_not_asked_for_a_place_in_a_group(campaign_fixture, gm):
    assert not {"bond", "role", "commitment"} & set(
        parse_form_data(gm.get(campaign_fixture.build_url("morale:add_person")))
    )
    submit_form(gm, campaign_fixture.build_url("morale:add_person"), name="Cass")
    assert campaign_fixture.load_game().first(Person, name="Cass").group is None


def test_an_offer_reminds_the_player_of_their_skills_as_plain_text(campaign_fixture, player, pc, npc):
    update_row(campaign_fixture, pc, skills={"<b>Barter": 2})
    page = player.get(campaign_fixture.build_url("morale:recruit", npc)).text
    assert "Ketta has &lt;b&gt;Barter +2." in page
