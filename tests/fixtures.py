"""The test campaign fixture, and helpers for clients, forms and dice."""

from contextlib import contextmanager

from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import User
from campaigns.models import Campaign, Role, Row
from campaigns.persistence import identity_map, ledger
from campaigns.persistence.game import Game
from campaigns.services import memberships
from characters.models import Character
from characters.services import roster
from communities.models import Community
from tests.site.markup import ParsedPage


def get_or_create_user(name):
    return User.objects.get_or_create(username=name)[0]


def create_client(account):
    """Return a test client that is signed in as `account`."""
    client = Client()
    client.force_login(account)
    return client


class CampaignFixture:
    """A stored campaign with the memberships `gm` and `player`."""

    def __init__(self, name="Test", rule_sets=None, dice_secret="test"):
        self.gm = memberships.create_campaign(
            name, get_or_create_user("gm"), rule_sets=rule_sets, dice_secret=dice_secret
        )
        self.player = self.gm.campaign.memberships.create(user=get_or_create_user("player"), role=Role.PLAYER)

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.gm.campaign_id)

    def load_game(self, member=None):
        """Return a new, committable game with the visibility of `member`, by default the GM."""
        return Game(self.campaign, member or self.gm, locked=True)

    @contextmanager
    def edit_and_commit(self, member=None):
        """Yield a locked game, and commit it at the end of the block."""
        with ledger.lock_game(self.gm.campaign_id, member or self.gm) as game:
            yield game
            ledger.commit_changes(game, "Test")

    def add(self, row):
        """Add `row` to the game, commit, and return it."""
        with self.edit_and_commit() as game:
            return game.add(row)

    def create_character(self, name="Ketta", **fields):
        """Commit a new character, owned by the player unless `fields` has `player_id`."""
        with self.edit_and_commit() as game:
            return roster.create_character(
                game, Character(name=name, **{"player_id": self.player.pk, **fields})
            )

    def create_community(self, name="Thawl", **fields):
        return self.add(Community(name=name, **fields))

    def reload_row(self, row):
        """Return the stored version of `row`, or None if it was removed."""
        return self.load_game().get(type(row), row.pk)

    def build_url(self, name, *arguments):
        return reverse(
            name, args=[self.gm.campaign.slug, *(getattr(argument, "pk", argument) for argument in arguments)]
        )

    def read_rows(self):
        return read_stored_rows(self.gm.campaign)


def read_stored_rows(campaign):
    """Return the values of every game and history row of `campaign`, by model label."""
    return {
        model._meta.label: list(model.objects.filter(campaign=campaign).order_by("pk").values())
        for model in apps.get_models()
        if issubclass(model, Row)
    }


def count_uncached_queries(client, *urls):
    """Return the number of queries that fetching `urls` makes with an empty table cache."""
    identity_map._get_table_cache.cache_clear()
    with CaptureQueriesContext(connection) as captured:
        for url in urls:
            assert client.get(url).status_code == 200
    return len(captured)


class ScriptedDice:
    """Dice that return `faces` in order."""

    def __init__(self, *faces):
        self.faces = list(faces)

    def roll(self, sides):
        face = self.faces.pop(0)
        assert 1 <= face <= sides
        return face


def parse_form_data(response):
    """Return the data that a browser would submit for the first form that is no action button."""
    forms = ParsedPage("/", response.text).forms
    return next(form for form in forms if form.attributes.get("class") != "action").get_initial_data()


def submit_form(client, url, **overrides):
    """GET the form at `url`, and POST it with `overrides` in place of its initial values."""
    return client.post(url, {**parse_form_data(client.get(url)), **overrides})
