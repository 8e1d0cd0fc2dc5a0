"""Responses that the browser saves as a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from campaigns.models import Campaign
from campaigns.rules.text_normalization import build_slug


def build_download_response(content: bytes | str, file_name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file_name) or ""
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def get_file_stem(campaign: Campaign) -> str:
    """Return the campaign's name as the start of a file name, in its own script."""
    return build_slug(campaign.name) or campaign.slug
