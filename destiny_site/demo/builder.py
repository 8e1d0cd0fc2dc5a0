"""The context object that each step of building the demo campaign receives."""

from dataclasses import dataclass

from campaigns.models import GameRow, Membership
from campaigns.persistence import ledger
from campaigns.persistence.game import Game


@dataclass(frozen=True)
class DemoBuilder:
    """The context passed to each demo build step. Rows must be looked up again after `commit`."""

    game: Game
    player: Membership

    def get_row_by_name[R: GameRow](self, model: type[R], name: str) -> R:
        [row] = self.game.where(model, name=name)
        return row

    def commit(self, summary: str) -> None:
        """Store the game's pending changes as one ledger entry with `summary`."""
        ledger.commit_changes(self.game, summary)
