"""Views that list, preview, queue and change long-term tasks."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    redirect_to_url,
    render_page,
)
from characters.models import Character
from characters.services import roster
from downtime.catalogue import get_task_kinds
from downtime.forms.tasks import TaskForm
from downtime.models import Scene, Task, Treaty
from downtime.presenters import queues
from downtime.presenters.difficulty import format_difficulty_breakdown
from downtime.rules.tasks.kinds import TaskKind
from downtime.task_queue import queue_commands
from downtime.task_queue.countdowns import get_upkeep_status
from downtime.task_queue.queue_warnings import list_warnings

member, gm = require_member_access(DESTINY), require_gm_access(DESTINY)


def get_queue_url(game: Game) -> str:
    """Return the URL of the viewer's task queues: the tasks page for a GM, else home."""
    return build_campaign_url(game, "downtime:tasks" if game.is_gm else "campaigns:home")


@member
def list_tasks(request: Request, game: Game) -> HttpResponse:
    queue_rows = [
        (queues.build_queue_summary(game, pc), roster.can_play_character(game, pc))
        for pc in game.all(Character)
    ]
    treaties = [get_upkeep_status(game, treaty) for treaty in game.list_visible(Treaty)]
    return render_page(request, game, "downtime/tasks.html", queues=queue_rows, treaties=treaties)


@member
def show_task_picker(request: Request, game: Game, pk: UUID) -> HttpResponse:
    character = roster.find_playable_character(game, pk)
    offers = queues.list_offers(game, character)
    return render_page(
        request,
        game,
        "downtime/picker.html",
        character=character,
        open=queues.group_available_offers(offers, character).items(),
        closed=queues.group_unavailable_offers(offers, character).items(),
    )


def _get_kind_or_404(game: Game, key: str) -> TaskKind:
    if (kind := get_task_kinds(game).get(key)) is None:
        raise Http404
    return kind


def _build_preview_context(game: Game, form: TaskForm) -> dict[str, Any]:
    """Return the duration, odds and warnings of the task that `form` describes, as template context."""
    form.is_valid()
    task = queue_commands.build_task(game, form.character, form.kind.key, form.get_choice_values())
    offer = queues.build_offer(game, task)
    return {
        "offer": offer,
        "reckoning": format_difficulty_breakdown(game, task),
        "cautions": [] if offer.refusal else list_warnings(game, task),
    }


@member
def enqueue_task(request: Request, game: Game, pk: UUID, key: str) -> HttpResponse:
    character, kind = roster.find_playable_character(game, pk), _get_kind_or_404(game, key)
    if kind.start_url_name:
        return redirect_to_url(request, game, f"{build_campaign_url(game, kind.start_url_name)}?by={pk}")
    form = TaskForm(
        get_post_data(request), game=game, character=character, kind=kind, pick=request.GET.get("pick", "")
    )

    def save_form() -> HttpResponse:
        repeat, proposed = form.cleaned_data.get("repeat", False), queue_commands.needs_approval(game)
        summary = queue_commands.enqueue_task(
            game, pk, key, form.get_choice_values(), repeat=repeat, proposed=proposed
        )
        return commit_and_redirect(request, game, summary, success_url=get_queue_url(game))

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=kind.name,
        success_url=build_campaign_url(game, "downtime:picker", pk),
        template="downtime/queue.html",
        submit="Ask the GM" if queue_commands.needs_approval(game) else "Queue it",
        character=character,
        **_build_preview_context(game, form),
    )


@member
def preview_task(request: Request, game: Game, pk: UUID, key: str) -> HttpResponse:
    """Render the fragment with the duration, odds and warnings of an unsubmitted task."""
    form = TaskForm(
        request.GET,
        game=game,
        character=roster.find_playable_character(game, pk),
        kind=_get_kind_or_404(game, key),
    )
    return render_page(request, game, "downtime/queue.html#terms", **_build_preview_context(game, form))


@require_POST
def _change_task(
    request: Request, game: Game, pk: UUID, change: Callable[..., str], **arguments: Any
) -> HttpResponse:
    """Run the queue command `change` on the task `pk`, if the viewer may play its PC."""
    roster.find_playable_character(game, game.get_visible_or_404(Task, pk).character_id)
    summary = change(game, pk, **arguments)
    return commit_and_redirect(request, game, summary)


change_task, change_task_as_gm = member(_change_task), gm(_change_task)


@gm
@require_POST
def mark_session_played(request: Request, game: Game) -> HttpResponse:
    return commit_and_redirect(request, game, queue_commands.mark_session_played(game))


@gm
@require_POST
def end_scene(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Remove a scene that has been played, so that the task it interrupted resumes."""
    scene = game.get_visible_or_404(Scene, pk)
    game.remove(scene)
    return commit_and_redirect(request, game, f"Played out {scene.character or 'the table'}'s scene")
