"""Views that upload, preview and import Foundry actors, and export a community as one."""

import json
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from accounts.access import Request, limit_upload
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from campaigns.rules.text_normalization import build_slug
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.downloads import build_download_response
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    render_page,
)
from communities.models import Community
from integrations.foundry import exporting, importing, matching
from integrations.foundry.actors import Actor, ActorBatch
from integrations.foundry.forms import ActorUploadForm, build_options_forms
from integrations.foundry.parsing import actor_files
from integrations.foundry.presenters import build_preview_context
from integrations.importing import uploads
from integrations.importing.results import ImportResult, format_import_summary

UPLOAD_PURPOSE = "foundry"
destiny_member_required = require_member_access(DESTINY)
destiny_gm_required = require_gm_access(DESTINY)


@destiny_member_required
@limit_upload(actor_files.MAX_UPLOAD_BYTES)
def upload_actors(request: Request, game: Game) -> HttpResponse:
    """Serve the form that parses and stores Foundry actor files, and redirect to their preview."""
    form = ActorUploadForm(get_post_data(request), request.FILES or None)

    def parse_and_store_upload() -> HttpResponse:
        files = form.cleaned_data["file"]
        uploads.validate_total_size(files, actor_files.MAX_UPLOAD_BYTES)
        batch = actor_files.parse_actor_files([(file.name, file.read()) for file in files])
        _require_import_permission(game, batch)
        upload = uploads.store_upload(game, UPLOAD_PURPOSE, batch.model_dump())
        return redirect(build_campaign_url(game, "integrations:foundry_preview", upload))

    return process_form_page(
        request,
        game,
        form,
        parse_and_store_upload,
        title="Import from Foundry",
        success_url=build_campaign_url(game, "characters:party"),
        template="integrations/foundry/upload.html",
        submit="Preview",
        exportable=game.where(Community, is_base=False) if game.is_gm else [],
    )


def _require_import_permission(game: Game, batch: ActorBatch) -> None:
    """Raise `RuleViolationError` if a player's `batch` has an actor that is not a PC."""
    for actor in batch.actors:
        if actor.kind != "pc" and not game.is_gm:
            raise RuleViolationError(
                f"{actor.name} is not a PC, and only a GM can import the others.", "file"
            )


@destiny_member_required
def preview_import(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Preview the import of the stored upload `pk`, or commit it on a valid POST with `import`."""
    if (upload := uploads.find_upload(game, UPLOAD_PURPOSE, pk)) is None:
        messages.error(request, uploads.EXPIRED_UPLOAD_MESSAGE)
        return redirect(build_campaign_url(game, "integrations:foundry"))
    batch = ActorBatch.model_validate_json(upload.content)
    _require_import_permission(game, batch)
    forms = build_options_forms(game, batch.actors, get_post_data(request))
    actors_with_options = [(form.actor, form.get_import_options()) for form in forms]
    results = importing.import_actors(game, actors_with_options, request.POST)
    imported_actors = [
        actor for actor, options in actors_with_options if options.destination != matching.SKIP
    ]
    is_valid = all(form.is_valid() for form in forms) and not any(result.error for result in results)
    if is_valid and "import" in request.POST:
        upload.delete()
        count = len(imported_actors)
        description = imported_actors[0].name if count == 1 else format_count(count, "actor")
        return commit_and_redirect(
            request,
            game,
            format_import_summary(game, f"{description} from Foundry"),
            success_url=_get_success_url(game, imported_actors, results),
        )
    game.reset()
    context = build_preview_context(batch, forms, results)
    return render_page(request, game, "integrations/foundry/preview.html", **context)


def _get_success_url(game: Game, imported_actors: list[Actor], results: list[ImportResult]) -> str:
    """Return the URL of a page that shows at least one of `imported_actors`."""
    urls = [result.url for result in results if result.url]
    has_pc = any(actor.kind == "pc" for actor in imported_actors)
    if len(imported_actors) == 1 or (imported_actors and not has_pc):
        return urls[0]
    return build_campaign_url(game, "characters:party")


@destiny_gm_required
@require_GET
def export_community(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Serve the community `pk` as a download of Foundry actor JSON."""
    community = game.get_visible_or_404(Community, pk)
    content = json.dumps(exporting.serialize_community(game, community), indent=2)
    return build_download_response(
        content, f"fvtt-Actor-{build_slug(community.name) or 'community'}.json", "application/json"
    )
