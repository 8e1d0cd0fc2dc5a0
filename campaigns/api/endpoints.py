"""API endpoints that list and read campaigns."""

from ninja import Router

from campaigns.api import schemas, serializers
from campaigns.api.operations import TokenRequest, run_campaign_operation
from campaigns.rules.text_normalization import get_sort_key

router = Router(tags=["Reading"])


@router.get("", response=list[schemas.Membership], summary="List your campaigns", url_name="campaigns")
def list_campaigns(request: TokenRequest) -> list[schemas.Membership]:
    memberships = request.auth.user.memberships.filter(campaign__deleted_at=None)
    values = memberships.values_list("campaign__slug", "campaign__name", "role")
    entries = [schemas.Membership(slug=slug, name=name, role=role) for slug, name, role in values]
    return sorted(entries, key=lambda entry: (get_sort_key(entry.name), entry.slug))


@router.get("/{slug:slug}", response=schemas.Campaign, summary="Read a campaign")
def get_campaign(request: TokenRequest, slug: str) -> schemas.Campaign:
    return run_campaign_operation(request, slug, serializers.serialize_campaign)
