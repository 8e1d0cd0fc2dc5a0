"""Cached rendering of the board, the public view of a campaign. It is rendered once per revision."""

import gzip
from dataclasses import dataclass
from uuid import UUID

from django.core.cache import caches
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaigns.models import Campaign
from campaigns.persistence.consistent_reads import read_with_retry

# Bounds the staleness of a cached page when a broadcast is lost, as it is while Redis is down.
PAGE_CACHE_SECONDS = 2


@dataclass(frozen=True)
class SharedPage:
    token: str
    html: bytes
    gzipped: bytes


def render_board(campaign: Campaign) -> SafeString:
    """Return the board's HTML for the current revision of `campaign`, from the cache if possible."""
    html: str | None = caches["pages"].get(f"board:{campaign.pk}:{campaign.revision}")
    if html is None:
        html = read_with_retry(
            campaign, None, lambda game: render_to_string("campaigns/board.html", {"game": game})
        )
        # A retry may have refreshed `campaign` to a later revision, so the key is built again.
        caches["pages"].set(f"board:{campaign.pk}:{campaign.revision}", html, 600)
    return mark_safe(html)


def find_shared_campaign(token: str) -> Campaign | None:
    """Return the undeleted campaign whose share token is `token`, or None."""
    return Campaign.objects.filter(share_token=token, deleted_at=None).first()


def get_shared_page(token: str) -> SharedPage | None:
    """Return the rendered page for the share `token`, or None if it is invalid.

    A cache hit makes no query.
    """
    cache = caches["pages"]
    page: SharedPage | None = cache.get(f"page:{cache.get(f'link:{token}')}")
    if page and page.token == token:
        return page
    if (campaign := find_shared_campaign(token)) is None:
        return None
    html = render_to_string(
        "campaigns/shared.html", {"campaign": campaign, "board": render_board(campaign)}
    ).encode()
    cache.set(f"link:{token}", campaign.pk, 600)
    page = SharedPage(token, html, gzip.compress(html))
    cache.set(f"page:{campaign.pk}", page, PAGE_CACHE_SECONDS)
    # A write that committed during rendering invalidated the cache before this page was stored.
    if not Campaign.objects.filter(pk=campaign.pk, revision=campaign.revision).exists():
        invalidate_shared_page(campaign.pk)
    return page


def invalidate_shared_page(campaign_id: UUID) -> None:
    caches["pages"].delete(f"page:{campaign_id}")
