from urllib.parse import unquote

import pytest

from campaigns.rules.text_normalization import build_ascii_slug
from tests.fixtures import CampaignFixture, create_client


@pytest.mark.parametrize(
    ("name", "expected_stem"),
    [("Стеклянный предел", "стеклянный-предел"), ("हिन्दी", "हिन्दी"), ('../Šárka’s "town"', "šárkas-town")],
)
def test_a_download_keeps_the_campaign_name(db, name, expected_stem):
    table = CampaignFixture(name)
    client = create_client(table.gm.user)
    for route, suffix in (("archive:export", ".aldeia.json"), ("archive:chronicle", "-chronicle.md")):
        disposition = client.get(table.build_url(route))["Content-Disposition"]
        assert unquote(disposition) == f"attachment; filename*=utf-8''{expected_stem}{suffix}"


@pytest.mark.parametrize(
    ("name", "expected_slug"),
    [("Новый дом", "novyy-dom"), ("Łódź & Sons", "lodz-sons"), ("?!", ""), ("a" * 59 + " b", "a" * 59)],
)
def test_a_slug_is_transliterated(name, expected_slug):
    assert build_ascii_slug(name) == expected_slug
