"""Undo and redo endpoints. A GM can revert any entry, and a player only their own."""

from datetime import datetime
from typing import Annotated, Literal

from ninja import Field, Query, Router, Schema

from campaigns.api.operations import TokenRequest, run_campaign_operation
from campaigns.models import LedgerEntry
from campaigns.persistence import undo
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list

router = Router(tags=["Undo"])
MAX_PAGE_SIZE = 200


class Entry(Schema):
    number: int
    summary: str
    state: Literal["done", "undone"]
    actor: str
    day: int
    made_at: datetime


class EntryFilters(Schema):
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE_SIZE)] = 50
    offset: Annotated[int, Field(ge=0, le=1_000_000)] = 0


class Acknowledgement(Schema):
    dependents: list[int] = Field(
        [], description="The numbers of the other entries that may be reverted with it."
    )


@router.get("/{slug:slug}/ledger", response=list[Entry], summary="List the changes that you may undo or redo")
def list_entries(request: TokenRequest, slug: str, filters: Query[EntryFilters]) -> list[LedgerEntry]:
    """The one that was done, undone or redone last comes first."""
    return run_campaign_operation(
        request, slug, lambda game: list(undo.get_entries(game)[filters.offset :][: filters.limit])
    )


@router.post("/{slug:slug}/ledger/{int:number}/undo", response=list[Entry], summary="Undo a change")
def undo_entry(request: TokenRequest, slug: str, number: int, body: Acknowledgement) -> list[LedgerEntry]:
    """A 409 names the dependents, until `dependents` lists them all. The reply has every entry that moved."""
    return run_campaign_operation(
        request, slug, lambda game: _commit_if_acknowledged(game, undo.plan_undo(game, number), body)
    )


@router.post("/{slug:slug}/ledger/{int:number}/redo", response=list[Entry], summary="Redo a change")
def redo_entry(request: TokenRequest, slug: str, number: int, body: Acknowledgement) -> list[LedgerEntry]:
    return run_campaign_operation(
        request, slug, lambda game: _commit_if_acknowledged(game, undo.plan_redo(game, number), body)
    )


def _commit_if_acknowledged(game: Game, revert: undo.Revert, body: Acknowledgement) -> list[LedgerEntry]:
    """Commit `revert` and return its toggled entries. Raise if `body` omits a dependent."""
    if any(entry.number not in body.dependents for entry in revert.dependents):
        numbers = format_list(str(entry.number) for entry in revert.dependents)
        raise RuleViolationError(
            f"That also reverts other entries. List their numbers in “dependents”: {numbers}."
        )
    return undo.commit_revert(game, revert).plan.toggled_entries
