"""Pages that export and import a campaign file."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from accounts.access import Request, limit_upload, require_login
from archive.campaign_file import exporting, importing
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import gm_required
from campaigns.web.downloads import build_download_response, get_file_stem
from campaigns.web.shortcuts import add_form_error, get_post_data, render_page


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Campaign file",
        widget=forms.FileInput({"accept": ".json,application/json"}),
        help_text=f"As Aldeia exports it, up to {importing.MAX_UPLOAD_BYTES // importing.MEGABYTE} MB.",
    )


@gm_required
def show_export_page(request: Request, game: Game) -> HttpResponse:
    """Render the settings page that offers to export or delete the campaign."""
    return render_page(request, game, "archive/export_or_delete.html")


@gm_required
@require_GET
def download_campaign(request: Request, game: Game) -> HttpResponse:
    file_name = f"{get_file_stem(game.campaign)}.aldeia.json"
    return build_download_response(exporting.export_campaign(game.campaign), file_name, "application/json")


@require_login
@limit_upload(importing.MAX_UPLOAD_BYTES)
def import_campaign(request: Request) -> HttpResponse:
    """Serve the upload form that creates a new campaign from a campaign file."""
    form = ImportForm(get_post_data(request), request.FILES or None)
    if form.is_valid():
        upload = form.cleaned_data["file"]
        try:
            importing.validate_file_size(upload.size, importing.MAX_UPLOAD_BYTES)
            result = importing.import_campaign(upload.read(), request.user)
        except RuleViolationError as error:
            add_form_error(form, error)
        else:
            campaign = result.member.campaign
            messages.success(request, f"Imported {campaign}. Invite your players, each to their character.")
            for warning in result.warnings:
                messages.warning(request, warning)
            return redirect(campaign)
    return render(request, "archive/import.html", {"form": form})
