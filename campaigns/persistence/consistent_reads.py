"""Lock-free reads that see a single revision of a campaign."""

from collections.abc import Callable

from campaigns.models import Campaign, Membership
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.persistence.identity_map import InconsistentReadError

LOCK_FREE_ATTEMPT_COUNT = 3


def read_with_retry[T](campaign: Campaign, member: Membership | None, read: Callable[[Game], T]) -> T:
    """Return `read(game)`, retrying if a concurrent write made the read inconsistent.

    The last attempt holds the lock. `campaign` is refreshed to the revision that was read. Without `member`,
    the game has public visibility.
    """
    for _ in range(LOCK_FREE_ATTEMPT_COUNT):
        game = Game(campaign, member)
        try:
            result = read(game)
            game.check_history_unchanged()
        except InconsistentReadError:
            campaign.refresh_from_db()
        else:
            return result
    with ledger.lock_game(campaign.pk):
        campaign.refresh_from_db()
        return read(Game(campaign, member))
