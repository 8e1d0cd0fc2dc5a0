from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from communities.models import Structure
from maps.services import sites


@pytest.fixture
def town(campaign_fixture):
    return campaign_fixture.create_community()


@pytest.fixture
def add_structure(campaign_fixture, town):
    def add_placed_structure(name, at=None, *, level=5, size=5, kind="installation", rod=False, **fields):
        with campaign_fixture.edit_and_commit() as game:
            built = game.add(
                Structure(community_id=town.pk, name=name, kind=kind, level=level, size=size, **fields)
            )
            if at:
                sites.place_structure(game, built, *at, rod=rod)
        return built

    return add_placed_structure


@pytest.fixture
def fabricator(add_structure):
    return add_structure("Fabricator", (0, 0), level=6, size=30)


def build_image_upload(size=(200, 100), kind="PNG", mode="RGB", **options):
    data = BytesIO()
    Image.new(mode, size).save(data, kind, **options)
    return SimpleUploadedFile("map.png", data.getvalue())
