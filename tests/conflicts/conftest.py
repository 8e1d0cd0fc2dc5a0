import pytest

from conflicts.models import Combatant, Conflict, Threat
from conflicts.services import commands


class ConflictDriver:
    """Sets up and drives the book's example: rank 2 Thawl against a callerail, a rank 3 beast."""

    def __init__(self, table):
        self.table = table
        self.town = table.create_community(base_rank=2, standing="neighbour")
        self.beast = table.add(Threat(name="Callerail", form="beast", level=7, lesser=True, secret=True))
        with table.edit_and_commit() as game:
            sides = [game.get(type(row), row.pk) for row in (self.town, self.beast)]
            self.conflict = commands.create_conflict(
                game, Conflict(name="The siege", secret=True), sides[:1], sides[1:]
            )

    def build_url(self, name, *arguments):
        return self.table.build_url(f"conflicts:{name}", self.conflict, *arguments)

    def start(self):
        with self.table.edit_and_commit() as game:
            commands.start_conflict(game, game.get(Conflict, self.conflict.pk), openly=True)
        return self

    def resolve(self, exchange_count=1):
        for _ in range(exchange_count):
            with self.table.edit_and_commit() as game:
                conflict = game.get(Conflict, self.conflict.pk)
                commands.resolve_exchange(game, conflict, conflict.next_exchange)
        return self

    def join(self, threat, side=2, **kwargs):
        with self.table.edit_and_commit() as game:
            return commands.add_combatant(
                game, game.get(Conflict, self.conflict.pk), game.add(threat), side, **kwargs
            )

    def get_combatant(self, name):
        [match] = [combatant for combatant in self.table.load_game().all(Combatant) if str(combatant) == name]
        return match

    def build_combatant_url(self, name, view, *arguments):
        return self.table.build_url(f"conflicts:{view}", self.get_combatant(name), *arguments)

    @property
    def pool_losses(self):
        """The health and infrastructure that Thawl has lost, and the health that the callerail has lost."""
        town = self.table.reload_row(self.town)
        return town.health_lost, town.infrastructure_lost, self.table.reload_row(self.beast).health_lost


@pytest.fixture
def conflict_driver(campaign_fixture):
    return ConflictDriver(campaign_fixture)
