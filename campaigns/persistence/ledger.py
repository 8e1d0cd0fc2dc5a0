"""The only write path: lock a campaign, store its changes with a ledger entry, and notify viewers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction

from campaigns.models import Campaign, LedgerEntry, Membership
from campaigns.persistence import changes, concealment
from campaigns.persistence.game import Game
from campaigns.realtime.broadcast import broadcast_change
from campaigns.registry import AFTER_COMMIT, reconcile_state


@contextmanager
def lock_game(campaign_id: UUID, member: Membership | None = None) -> Iterator[Game]:
    """Open a transaction, lock the campaign's row and yield its game.

    Without `member`, the game has GM visibility.
    """
    with transaction.atomic():
        campaign = Campaign.objects.select_for_update(no_key=True).get(pk=campaign_id)
        yield Game(campaign, member, is_gm=True, locked=True)


def commit_changes(game: Game, summary: str, **details: Any) -> LedgerEntry | None:
    """Run the reconcilers, and store the changes to `game` as one ledger entry.

    Return None if there are none.
    """
    if not game.locked:
        raise RuntimeError("Only a game from ledger.lock_game can be committed.")
    reconcile_state(game)
    entry = None
    if pending_changes := game.compute_changes():
        if concealment.update_concealment(game, pending_changes):
            pending_changes = game.compute_changes()
        changes.write_changes(game.campaign, pending_changes)
        entry = create_entry(game, summary, changes=pending_changes, has_rolls=bool(game.rolls), **details)
        for hook in AFTER_COMMIT.list_enabled(game):
            hook(game, entry)
    game.reset()
    return entry


def create_entry(game: Game, summary: str, **details: Any) -> LedgerEntry:
    """Increment the campaign's revision, and create the ledger entry with that number."""
    increment_revision(game.campaign)
    details.setdefault("actor", str(game.member or ""))
    number = game.campaign.revision
    return game.campaign.ledger.create(
        number=number, toggled_in=number, summary=summary, day=game.today, author=game.member, **details
    )


def increment_revision(campaign: Campaign) -> None:
    """Increment the revision of the locked `campaign`, and notify its viewers on commit."""
    campaign.revision += 1
    campaign.save(update_fields=["revision"])
    transaction.on_commit(partial(broadcast_change, campaign.pk), robust=True)
