"""The context of the Foundry import's preview page."""

from typing import Any

from integrations.foundry.actors import ACTOR_KIND_LABELS, ActorBatch
from integrations.foundry.forms import ImportOptionsForm
from integrations.foundry.matching import SKIP
from integrations.importing.merge_conflicts import truncate_conflicts
from integrations.importing.results import ImportResult


def build_preview_context(
    batch: ActorBatch, forms: list[ImportOptionsForm], results: list[ImportResult]
) -> dict[str, Any]:
    """Return a card for each actor: its kind, its form, its result and whether it is skipped."""
    cards = [
        (ACTOR_KIND_LABELS[form.actor.kind], form, result, form.get_import_options().destination == SKIP)
        for form, result in zip(forms, results, strict=True)
    ]
    error_count = sum(bool(form.errors or result.error) for _, form, result, _ in cards)
    conflict_counts = truncate_conflicts(result.conflicts for result in results)
    return {"batch": batch, "cards": cards, "faults": error_count, **conflict_counts}
