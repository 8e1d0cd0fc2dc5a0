"""Helpers for campaign views: URL reversal, rendering, redirects and form handling."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import Request
from campaigns.forms.base import RowForm
from campaigns.models import Row
from campaigns.persistence import ledger, removal
from campaigns.persistence.game import Game
from campaigns.presenters import removal_preview
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import redirect_to_referer


def build_campaign_url(game: Game, name: str, *arguments: Any) -> str:
    """Reverse the route `name` with the campaign's slug and `arguments`. A row stands for its primary key."""
    return _reverse_cached(name, game.slug, *(getattr(argument, "pk", argument) for argument in arguments))


@lru_cache(maxsize=50_000)
def _reverse_cached(name: str, *arguments: Any) -> str:
    # Reversing URLs is a large part of the cost of a page with many links.
    return reverse(name, args=arguments)


def render_page(request: Request, game: Game, template: str, **context: Any) -> HttpResponse:
    """Render `template` with `game` added to `context`."""
    return render(request, template, {"game": game, **context})


def get_post_data(request: Request) -> QueryDict | None:
    """Return `request.POST` for a POST, even an empty one, or else None, which leaves a form unbound."""
    return request.POST if request.method == "POST" else None


def redirect_to_url(request: Request, game: Game, target_url: str = "") -> HttpResponse:
    """Redirect to `target_url`, with a full page load under htmx. If it is empty, redirect to the referer."""
    if not target_url:
        return redirect_to_referer(request, game)
    return HttpResponseClientRedirect(target_url) if request.htmx else redirect(target_url)


def commit_and_redirect(
    request: Request, game: Game, summary: str, *, success_url: str = "", **details: Any
) -> HttpResponse:
    """Commit `game`, flash `summary` with an Undo button if the viewer may undo, and redirect to
    `success_url` or the referer.
    """
    entry = ledger.commit_changes(game, summary, **details)
    undoable_number = entry.number if entry and (game.is_gm or not entry.has_rolls) else ""
    messages.success(request, summary, extra_tags=str(undoable_number))
    return redirect_to_url(request, game, success_url)


def confirm_removal(
    request: Request, game: Game, row: Row, *, success_url: str = "", cancel: str = "", summary: str = ""
) -> HttpResponse:
    """Remove `row` if nothing depends on it, and otherwise render a confirmation page first.

    The confirmation is a POST with `remove` to the same URL.
    """
    preview = removal_preview.preview_removal(game, row)
    if preview.has_consequences and request.POST.get("previewed") != preview.digest:
        cancel = cancel or success_url or game.campaign.get_absolute_url()
        context = {"title": f"Remove {row}?", "preview": preview, "cancel": cancel}
        return render_page(request, game, "campaigns/removal.html", **context)
    summary = summary or f"Removed {row}"
    removal.remove_row(game, row)
    return commit_and_redirect(request, game, summary, success_url=success_url)


def add_form_error(form: BaseForm, error: RuleViolationError) -> None:
    """Add `error` to its field of `form`, or as a non-field error if the form has no such field."""
    field_name = error.field if error.field in form.fields else None
    form.add_error(field_name, ValidationError(str(error), code=error.code))


def process_form_page(
    request: Request,
    game: Game,
    form: BaseForm,
    save: Callable[[], str | HttpResponse],
    *,
    title: str,
    success_url: str,
    template: str = "campaigns/form.html",
    **context: Any,
) -> HttpResponse:
    """If `form` is valid, call `save`, commit and redirect to `success_url`. Otherwise render the form.

    `save` returns the ledger summary, or a response to return without committing. A `RuleViolationError`
    becomes a form error. The template also takes `intro` and `submit`.
    """
    if form.is_valid():
        try:
            result = save()
            return (
                commit_and_redirect(request, game, result, success_url=success_url)
                if isinstance(result, str)
                else result
            )
        except RuleViolationError as error:
            add_form_error(form, error)
            game.reset()
    return render_page(request, game, template, form=form, title=title, cancel=success_url, **context)


def process_row_form[R: Row](
    request: Request,
    game: Game,
    form_class: type[RowForm[R]],
    row: R,
    *,
    success_url: str,
    removable: bool = True,
    after_removal: str = "",
    **context: Any,
) -> HttpResponse:
    """Serve the form page that creates `row` if it is new, and otherwise edits or removes it."""
    is_new, noun = not row.serial, row._meta.verbose_name
    removable = removable and not is_new
    if removable and "remove" in request.POST:
        return confirm_removal(
            request, game, row, success_url=after_removal or success_url, cancel=success_url
        )
    context.setdefault("title", f"New {noun}" if is_new else f"Edit {row}")
    form = form_class(get_post_data(request), game=game, instance=row)
    verb = "Added" if is_new else "Edited"
    return process_form_page(
        request,
        game,
        form,
        lambda: f"{verb} {form.save()}",
        success_url=success_url,
        removable=removable,
        **context,
    )
