"""Views that configure, test and remove a campaign's Discord webhook."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.web.access import gm_required
from campaigns.web.shortcuts import build_campaign_url, get_post_data, process_form_page, redirect_to_url
from integrations.discord import formatting, outbox, tasks
from integrations.discord.forms import WebhookForm
from integrations.models import Webhook


@gm_required
@sensitive_post_parameters("link")
def edit_webhook(request: Request, game: Game) -> HttpResponse:
    """Serve the form that connects, changes or removes the campaign's Discord webhook."""
    stored_webhook = Webhook.objects.filter(campaign=game.campaign).first()
    if stored_webhook and "remove" in request.POST:
        stored_webhook.delete()
        return _redirect_to_settings(request, game, "Aldeia has forgotten the webhook.")
    form = WebhookForm(get_post_data(request), instance=stored_webhook or Webhook(campaign=game.campaign))

    def save_webhook() -> HttpResponse:
        webhook = form.save()
        if {"link", "thread"} & set(form.changed_data):
            return _enqueue_greeting(request, game, webhook)
        return _redirect_to_settings(request, game, "Saved what goes to Discord.")

    return process_form_page(
        request,
        game,
        form,
        save_webhook,
        title="Discord",
        success_url=build_campaign_url(game, "campaigns:settings"),
        template="integrations/discord/settings.html",
        submit="Save" if stored_webhook else "Connect",
        webhook=stored_webhook,
        waiting=outbox.get_pending_posts().filter(webhook=stored_webhook).count() if stored_webhook else 0,
        removable=bool(stored_webhook),
    )


@gm_required
@require_POST
def send_test_post(request: Request, game: Game) -> HttpResponse:
    return _enqueue_greeting(request, game, get_object_or_404(Webhook, campaign=game.campaign))


@gm_required
@require_POST
def dismiss_dropped_post_notice(request: Request, game: Game) -> HttpResponse:
    Webhook.objects.filter(campaign=game.campaign).update(dropped_post_notice="")
    ledger.increment_revision(game.campaign)
    return redirect_to_url(request, game)


def _enqueue_greeting(request: Request, game: Game, webhook: Webhook) -> HttpResponse:
    """Reactivate `webhook`, enqueue its test post, and redirect to the Discord settings."""
    Webhook.objects.filter(pk=webhook.pk).update(stopped=False, error_message="")
    # Replace any pending greeting, so that repeated clicks during an outage post only one.
    greeting = formatting.build_greeting_messages(game)
    webhook.posts.filter(announcement=None, content__in=greeting).delete()
    outbox.enqueue_posts(webhook, greeting)
    tasks.schedule_delivery_on_commit(webhook)
    return _redirect_to_settings(
        request, game, "A test post is on its way. If it fails, your desk will say why."
    )


def _redirect_to_settings(request: Request, game: Game, message: str) -> HttpResponse:
    """Refresh the campaign's open pages, flash `message` and redirect to the Discord settings."""
    ledger.increment_revision(game.campaign)
    messages.success(request, message)
    return redirect_to_url(request, game, build_campaign_url(game, "integrations:discord"))
