"""Links that were stored in format 1, which had no merge base.

In the stored campaign a PC, a Numenera community and an NPC were imported, and the PC again at tier 3. The PC
then gained 4 XP, 10 shins, a Might point and a note, and used a cypher and 2 io. The overview was extended.
"""

import gzip
import json
from pathlib import Path

from archive.campaign_file.format_upgrades import upgrade_format
from archive.campaign_file.importing import import_campaign
from campaigns.models import ChronicleEntry
from campaigns.persistence import undo
from characters.models import Character, Item
from characters.services import stock
from communities.models import Community
from integrations.models import ActorLink
from tests.fixtures import CampaignFixture, get_or_create_user
from tests.integrations.foundry.actors import build_cypher_npc, build_cypher_pc, build_numenera_community
from tests.integrations.foundry.test_merge import import_with_resolutions

STORED_PATH = Path(__file__).parent / "stored" / "foundry-format-1.json.gz"


def read_stored_document():
    return json.loads(gzip.decompress(STORED_PATH.read_bytes()))


def load_campaign(*, has_ledger=True):
    document = read_stored_document()
    if not has_ledger:
        document["ledger"] = []
    return import_document(document)


def import_document(document):
    campaign = CampaignFixture.__new__(CampaignFixture)
    campaign.gm = import_campaign(json.dumps(document).encode(), get_or_create_user("gm")).member
    return campaign


def build_pc(tier=3):
    actor = build_cypher_pc()
    actor["system"]["basic"]["tier"] = tier
    return actor


def assert_progress_is_kept(campaign):
    game = campaign.load_game()
    pc = game.first(Character)
    assert (pc.xp, pc.shins, pc.might, pc.notes) == (4, 41, 9, "Owes the ferry.\n\nMet the tollman.")
    assert (game.all(Item), stock.get_stock(game, pc)["io"]) == ([], 4)


def test_the_base_is_recovered_from_the_ledger(gm):
    campaign = load_campaign()
    assert import_with_resolutions(gm, campaign, build_pc(tier=4)) == {}
    assert import_with_resolutions(gm, campaign, build_cypher_npc()) == {}
    assert campaign.load_game().first(Character).tier == 4
    assert_progress_is_kept(campaign)


def test_without_a_ledger_each_difference_is_a_conflict(gm):
    campaign = load_campaign(has_ledger=False)
    conflicts = import_with_resolutions(gm, campaign, build_pc(tier=4))
    assert conflicts.keys() == {"Tier", "Shins", "Might Pool", "Notes", "Spark", "Io"}
    assert_progress_is_kept(campaign)


def test_undoing_an_old_import_restores_the_base_before_it(gm):
    campaign = load_campaign()
    entry = campaign.campaign.ledger.get(summary="Imported Maren from Foundry")
    undo.undo_entry(campaign.load_game(), entry.number)
    assert campaign.load_game().first(Character).tier == 2
    assert import_with_resolutions(gm, campaign, build_pc()) == {}
    assert campaign.load_game().first(Character).tier == 3


def test_importing_again_moves_published_information_to_the_secrets(gm):
    actor = build_numenera_community()
    actor["data"]["information"] = "<p>The well is poisoned.</p>"
    for has_ledger in (True, False):
        campaign = load_campaign(has_ledger=has_ledger)
        assert (
            campaign.load_game().query_history(ChronicleEntry).get(text__contains="Information tab").is_secret
        )
        import_with_resolutions(gm, campaign, actor)
        community = campaign.load_game().first(Community)
        assert community.overview == "On stilts.\n\nNow walled."
        assert community.gm_notes == "Vexmarrow sleeps below.\n\nThe well is poisoned."


def test_a_format_2_file_keeps_the_links_that_it_stored_under_the_exchange_app(db):
    upgrade_format(document := read_stored_document(), 1)
    text = json.dumps(document).replace('"integrations.actorlink"', '"exchange.actorlink"')
    campaign = import_document(json.loads(text))
    assert len(campaign.load_game().all(ActorLink)) == 3
    entry = campaign.campaign.ledger.get(summary="Imported Maren from Foundry")
    undo.undo_entry(campaign.load_game(), entry.number)
    assert campaign.load_game().first(ActorLink, name="Maren").base["values"]["tier"] == 2
