"""Soft deletion of a campaign, which is inaccessible at once and purged after `RETENTION_PERIOD`."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Role
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.services import memberships

RETENTION_PERIOD = timedelta(days=30)


def mark_campaign_deleted(game: Game) -> None:
    memberships.require_head_gm(game)
    _set_deleted_at(game.campaign, timezone.now())


def get_restorable_campaigns(user: User) -> QuerySet[Campaign]:
    """Return the campaigns with `user` as GM that were deleted within `RETENTION_PERIOD`."""
    gm_campaigns = Campaign.objects.filter(memberships__user=user, memberships__role=Role.GM)
    return gm_campaigns.filter(deleted_at__gt=timezone.now() - RETENTION_PERIOD).order_by("-deleted_at")


def restore_campaign(campaign: Campaign) -> None:
    """Revert the soft deletion of `campaign`."""
    with ledger.lock_game(campaign.pk) as game:
        _set_deleted_at(game.campaign, None)


def purge_expired_campaigns() -> None:
    """Permanently delete the campaigns that were soft-deleted `RETENTION_PERIOD` ago or more."""
    Campaign.objects.filter(deleted_at__lte=timezone.now() - RETENTION_PERIOD).delete()


def _set_deleted_at(campaign: Campaign, deleted_at: datetime | None) -> None:
    campaign.deleted_at = deleted_at
    campaign.save(update_fields=["deleted_at"])
    ledger.increment_revision(campaign)
