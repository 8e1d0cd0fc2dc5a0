"""Web manifests: one for the site, and one for each shared link, which opens on that campaign's board."""

from django.http import Http404, HttpRequest, JsonResponse
from django.templatetags.static import static

from accounts.access import AccessRule, allow_anonymous, declare_access_rule
from campaigns.realtime.board_cache import find_shared_campaign

BACKGROUND_COLOR = "#0d141c"


@allow_anonymous
def serve_site_manifest(request: HttpRequest) -> JsonResponse:
    return _build_manifest_response("Aldeia", "/")


@declare_access_rule(AccessRule.LINK)
def serve_shared_manifest(request: HttpRequest, token: str) -> JsonResponse:
    """Serve the web app manifest that opens the public board of the share `token`."""
    if (campaign := find_shared_campaign(token)) is None:
        raise Http404
    return _build_manifest_response(campaign.name, campaign.shared_path)


def _build_manifest_response(name: str, start_url: str) -> JsonResponse:
    icons = [
        {
            "src": static(f"campaigns/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    manifest = {
        "id": start_url,
        "name": name,
        "start_url": start_url,
        "scope": start_url,
        "display": "standalone",
        "background_color": BACKGROUND_COLOR,
        "theme_color": BACKGROUND_COLOR,
        "icons": icons,
    }
    return JsonResponse(
        manifest, content_type="application/manifest+json", headers={"Cache-Control": "no-cache"}
    )
