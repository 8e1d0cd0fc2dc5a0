"""Views that list the kinds of spreadsheet, and upload, preview, import and export them."""

import json
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from accounts.access import Request, limit_upload
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count
from campaigns.web.access import gm_required
from campaigns.web.downloads import build_download_response, get_file_stem
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    render_page,
)
from integrations.importing import uploads
from integrations.importing.results import format_import_summary
from integrations.spreadsheets import file_formats, parsing
from integrations.spreadsheets.forms import SheetUploadForm
from integrations.spreadsheets.presenters import build_preview_context
from integrations.spreadsheets.sheets.base import Record, Sheet
from integrations.spreadsheets.sheets.creatures import CreatureSheet
from integrations.spreadsheets.sheets.event_table import EventTableSheet
from integrations.spreadsheets.sheets.plans import PlanSheet
from integrations.spreadsheets.sheets.residents import ResidentSheet
from integrations.spreadsheets.sheets.settlement_tables import SettlementTableSheet
from integrations.spreadsheets.sheets.stock import StockSheet

SHEET_CLASSES: tuple[type[Sheet], ...] = (
    PlanSheet,
    StockSheet,
    ResidentSheet,
    CreatureSheet,
    SettlementTableSheet,
    EventTableSheet,
)


def _get_sheet_class_or_404(game: Game, key: str) -> type[Sheet]:
    for sheet in SHEET_CLASSES:
        if sheet.key == key and game.is_rule_set_enabled(sheet.rule_set):
            return sheet
    raise Http404


@gm_required
def list_sheets(request: Request, game: Game) -> HttpResponse:
    """Render the kinds of spreadsheet that the campaign's rule sets allow."""
    sheets = [
        (sheet.key, sheet.title, sheet.icon, sheet.about)
        for sheet in SHEET_CLASSES
        if game.is_rule_set_enabled(sheet.rule_set)
    ]
    return render_page(request, game, "integrations/spreadsheets/index.html", sheets=sheets)


@gm_required
@require_GET
def export_sheet(
    request: Request, game: Game, key: str, *, xlsx: bool, template: bool = False
) -> HttpResponse:
    """Serve the sheet `key` as xlsx or CSV: the campaign's rows, or examples if `template`."""
    sheet = _get_sheet_class_or_404(game, key)(game)
    header, rows = sheet.build_template() if template else sheet.build_download()
    name = f"{key}-template" if template else f"{get_file_stem(game.campaign)}-{key}"
    if xlsx:
        return build_download_response(
            file_formats.serialize_xlsx(sheet.title, header, rows),
            f"{name}.xlsx",
            file_formats.XLSX_CONTENT_TYPE,
        )
    return build_download_response(
        file_formats.serialize_csv(header, rows), f"{name}.csv", "text/csv; charset=utf-8"
    )


@gm_required
@limit_upload(file_formats.MAX_UPLOAD_BYTES)
def upload_sheet(request: Request, game: Game, key: str) -> HttpResponse:
    """Serve the form that parses and stores a spreadsheet, and redirect to its preview."""
    sheet_class = _get_sheet_class_or_404(game, key)
    form = SheetUploadForm(get_post_data(request), request.FILES or None)

    def parse_and_store_upload() -> HttpResponse:
        file = form.cleaned_data["file"]
        uploads.validate_total_size([file], file_formats.MAX_UPLOAD_BYTES)
        records, notes = parsing.parse_records(sheet_class(game), file.read())
        upload = uploads.store_upload(game, key, {"records": [*map(vars, records)], "notes": notes})
        return redirect(build_campaign_url(game, "integrations:sheet_preview", key, upload))

    return process_form_page(
        request,
        game,
        form,
        parse_and_store_upload,
        title=f"Import {sheet_class.title.lower()}",
        success_url=build_campaign_url(game, "integrations:sheets"),
        template="integrations/spreadsheets/upload.html",
        intro=sheet_class.about,
        submit="Preview",
        key=key,
        columns=sheet_class.columns,
    )


@gm_required
def preview_import(request: Request, game: Game, key: str, pk: UUID) -> HttpResponse:
    """Preview the import of the stored upload `pk`, or commit it on a POST with no row errors."""
    sheet = _get_sheet_class_or_404(game, key)(game)
    if (upload := uploads.find_upload(game, key, pk)) is None:
        messages.error(request, uploads.EXPIRED_UPLOAD_MESSAGE)
        return redirect(build_campaign_url(game, "integrations:sheet", key))
    content = json.loads(upload.content)
    report = sheet.import_records([Record(*record.values()) for record in content["records"]], request.POST)
    if request.method == "POST" and not report.refused:
        upload.delete()
        description = f"{sheet.title.lower()} from {format_count(len(report.rows), 'row')}"
        return commit_and_redirect(
            request,
            game,
            format_import_summary(game, description),
            success_url=build_campaign_url(game, sheet.url_name),
        )
    game.reset()
    context = build_preview_context(report, content["notes"])
    return render_page(request, game, "integrations/spreadsheets/preview.html", sheet=sheet, **context)
