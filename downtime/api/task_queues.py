"""API endpoints that read task queues and offers, and that queue and cancel tasks."""

from uuid import UUID

from ninja import Query, Router

from campaigns.api.operations import TokenRequest, run_campaign_operation
from campaigns.models import DESTINY
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from characters.models import Character
from characters.services import roster
from downtime.api import planner, schemas, serializers, task_forms
from downtime.models import Task
from downtime.presenters import queues
from downtime.task_queue import queue_commands

router = Router(tags=["Playing"])


@router.get(
    "/{slug:slug}/queues",
    response=list[schemas.Queue],
    summary="List every character's queue",
    tags=["Reading"],
)
def list_queues(request: TokenRequest, slug: str) -> list[schemas.Queue]:
    def build_response(game: Game) -> list[schemas.Queue]:
        return [serializers.serialize_queue(game, pc) for pc in game.list_visible(Character)]

    return run_campaign_operation(request, slug, build_response, rule_set=DESTINY)


@router.get(
    "/{slug:slug}/characters/{uuid:pk}/offers",
    response=list[schemas.Offer],
    summary="List the tasks that a character could take up",
)
def list_task_offers(request: TokenRequest, slug: str, pk: UUID) -> list[schemas.Offer]:
    def build_response(game: Game) -> list[schemas.Offer]:
        pc = roster.find_playable_character(game, pk)
        return [serializers.serialize_offer(game, pc, offer) for offer in queues.list_offers(game, pc)]

    return run_campaign_operation(request, slug, build_response, rule_set=DESTINY)


@router.get(
    "/{slug:slug}/characters/{uuid:pk}/offers/craft",
    response=list[schemas.Choice],
    summary="List the further choices of one plan or repair",
)
def list_craft_choices(
    request: TokenRequest, slug: str, pk: UUID, subject: Query[schemas.Subject]
) -> list[schemas.Choice]:
    def build_response(game: Game) -> list[schemas.Choice]:
        pc = roster.find_playable_character(game, pk)
        form = planner.build_planner_form(game, pc, subject.model_dump(exclude_none=True), "query")
        return serializers.serialize_choices(planner.get_planner_fields(form))

    return run_campaign_operation(request, slug, build_response, rule_set=DESTINY)


@router.post("/{slug:slug}/characters/{uuid:pk}/tasks", response=schemas.Queue, summary="Queue a task")
def enqueue_task(request: TokenRequest, slug: str, pk: UUID, task: schemas.NewTask) -> schemas.Queue:
    """A choice that is left out takes its default. The reply is the character's queue."""

    def build_response(game: Game) -> schemas.Queue:
        pc = roster.find_playable_character(game, pk)
        ledger.commit_changes(game, task_forms.enqueue_task(game, pc, task))
        return serializers.serialize_queue(game, game.get_visible_or_404(Character, pk))

    return run_campaign_operation(request, slug, build_response, rule_set=DESTINY)


@router.delete("/{slug:slug}/tasks/{uuid:pk}", response=schemas.Queue, summary="Cancel a task")
def cancel_task(request: TokenRequest, slug: str, pk: UUID) -> schemas.Queue:
    def build_response(game: Game) -> schemas.Queue:
        pc = roster.find_playable_character(game, game.get_visible_or_404(Task, pk).character_id)
        ledger.commit_changes(game, queue_commands.cancel_task(game, pk))
        return serializers.serialize_queue(game, game.get_visible_or_404(Character, pc.pk))

    return run_campaign_operation(request, slug, build_response, rule_set=DESTINY)
