"""Views that soft-delete a campaign and restore a deleted one."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.access import Request, require_login
from archive.deletion import services
from campaigns.persistence.game import Game
from campaigns.web.access import gm_required
from campaigns.web.shortcuts import render_page


@gm_required
def delete_campaign(request: Request, game: Game) -> HttpResponse:
    """Render the confirmation page, or on a POST mark the campaign as deleted."""
    if request.method != "POST":
        return render_page(
            request, game, "archive/deletion/confirm.html", days=services.RETENTION_PERIOD.days
        )
    services.mark_campaign_deleted(game)
    messages.success(
        request, f"Deleted {game.campaign}. You can bring it back for {services.RETENTION_PERIOD.days} days."
    )
    return redirect("campaigns:list")


@require_login
@require_POST
def restore_deleted_campaign(request: Request, pk: UUID) -> HttpResponse:
    campaign = get_object_or_404(services.get_restorable_campaigns(request.user), pk=pk)
    services.restore_campaign(campaign)
    messages.success(request, f"{campaign} is back, as it was.")
    return redirect(campaign)
