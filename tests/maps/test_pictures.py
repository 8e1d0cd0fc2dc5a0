import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns.services import memberships
from maps.models import Layout, Picture
from tests.fixtures import submit_form
from tests.maps.conftest import build_image_upload


@pytest.fixture
def submit_picture(campaign_fixture, town, gm):
    return lambda file, **form_data: submit_form(
        gm, campaign_fixture.build_url("maps:edit_picture", town), upload=file, **form_data
    )


def test_a_picture_is_turned_upright_stripped_and_drawn_to_scale(campaign_fixture, town, gm, submit_picture):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Vexmarrow"
    submit_picture(build_image_upload((200, 100), "JPEG", exif=exif), picture_width="300")
    served = gm.get(campaign_fixture.build_url("maps:picture", town))
    assert served["Content-Type"] == "image/webp"
    assert Image.open(BytesIO(served.content)).size == (100, 200)
    assert b"Vexmarrow" not in served.content
    assert (
        'x="-150.0" y="-300.0" width="300" height="600.0"'
        in gm.get(campaign_fixture.build_url("maps:map", town)).text
    )


@pytest.mark.parametrize(("kind", "mode"), [("GIF", "P"), ("PNG", "LA"), ("JPEG", "CMYK"), ("PNG", "I;16")])
def test_other_kinds_of_picture(submit_picture, kind, mode):
    assert submit_picture(build_image_upload((4_000, 1), kind, mode)).status_code == 302
    assert Image.open(BytesIO(Picture.objects.get().data)).size == (3_072, 1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a whole PNG"),
        (lambda: build_image_upload((500, 500)).read()[:200], "not a whole PNG"),
        (lambda: build_image_upload(kind="TIFF").read(), "not a whole PNG"),
        (lambda: bytes(10_500_000), "10.5 MB, and the limit is 10 MB"),
        (
            lambda: build_image_upload((8_000, 6_000), mode="1").read(),
            "8,000 × 6,000 pixels, and the limit is 40",
        ),
        (lambda: b"", "file is empty"),
    ],
)
def test_a_bad_upload_changes_nothing(campaign_fixture, submit_picture, make, message):
    before = campaign_fixture.read_rows()
    response = submit_picture(SimpleUploadedFile("map.png", make()), picture_width="777")
    assert message in response.text
    assert 'value="777"' in response.text
    assert (campaign_fixture.read_rows(), Picture.objects.count()) == (before, 0)


def test_undo_brings_a_picture_back_and_the_ledger_stays_small(campaign_fixture, town, gm, submit_picture):
    submit_picture(build_image_upload())
    first = gm.get(campaign_fixture.build_url("maps:picture", town)).content
    submit_picture(build_image_upload((50, 900)))
    assert len(json.dumps(campaign_fixture.campaign.ledger.latest("number").changes)) < 400
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert gm.get(campaign_fixture.build_url("maps:picture", town)).content == first
    gm.post(campaign_fixture.build_url("maps:edit_picture", town), {"remove": ""})
    assert gm.get(campaign_fixture.build_url("maps:picture", town)).status_code == 404


def test_only_those_who_may_see_the_map_get_its_picture(
    campaign_fixture, town, player, outsider, client, submit_picture
):
    submit_picture(build_image_upload())
    own, shared = (
        campaign_fixture.build_url("maps:picture", town),
        f"{campaign_fixture.campaign.shared_path}map/{town.pk}/picture.webp",
    )
    cached = {"If-None-Match": player.get(own)["ETag"]}

    def get_status_codes():
        requests = ((player, own), (outsider, own), (client, own), (client, shared))
        return [viewer.get(url, headers=cached).status_code for viewer, url in requests]

    assert get_status_codes() == [304, 404, 302, 304]
    with campaign_fixture.edit_and_commit() as game:
        game.first(Layout).secret = True
    assert get_status_codes() == [404, 404, 302, 404]
    with campaign_fixture.edit_and_commit() as game:
        game.first(Layout).secret = False
        memberships.set_share_token(game, None)
    assert get_status_codes() == [304, 404, 302, 404]
