"""The merge of an actor's public text, and of its secret text into the GM's notes."""

from campaigns.models import GameRow
from campaigns.models.fields import MAX_TEXT_LENGTH
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from campaigns.templatetags.aldeia import render_markdown
from integrations.foundry.matching import TargetRow
from integrations.foundry.merge.actor_merge import ActorMerge
from integrations.foundry.parsing import html
from integrations.importing.merge_conflicts import merge_paragraphs, split_paragraphs
from integrations.importing.results import get_field_label
from integrations.importing.text import normalize_whitespace

TEXT_FIELDS = {
    "pc": ("descriptor", "focus", "notes"),
    "npc": ("notes",),
    "community": ("government", "combat", "overview"),
}
SINGLE_LINE_FIELDS = {"descriptor", "focus", "government"}


def _render_plain_text(text: str) -> str:
    """Return what Markdown `text` reads as after an export to Foundry and an import."""
    return normalize_whitespace(" ".join(html.extract_paragraphs(render_markdown(text)).public))


def _merge_new_paragraphs(base: list[str], local: str, incoming: list[str], other_text: str = "") -> str:
    """Like `merge_paragraphs`, but add none that `local` or `other_text` has, as written or as rendered."""
    remaining = merge_paragraphs([paragraph for paragraph in base if paragraph not in incoming], local, [])
    text = f"{remaining}\n\n{other_text}"
    searched = f" {normalize_whitespace(text)} {_render_plain_text(text)} "
    contained = [paragraph for paragraph in incoming if f" {normalize_whitespace(paragraph)} " in searched]
    return merge_paragraphs([*base, *contained], local, incoming)


def merge_text(
    merge: ActorMerge, label: str, base: object, local: str, incoming: str, *, is_multiline: bool = True
) -> str:
    """Return the three-way merge of a text, ignoring differences of whitespace or Markdown alone."""
    if base == incoming or local == incoming or (base is None and not incoming):
        return local
    if isinstance(base, str) and normalize_whitespace(base) == normalize_whitespace(local):
        base = local
    elif normalize_whitespace(incoming) in {normalize_whitespace(local), _render_plain_text(local)}:
        return local

    def combine_texts(base: str | None, local: str, incoming: str) -> str | None:
        merged = _merge_new_paragraphs(split_paragraphs(base or ""), local, split_paragraphs(incoming))
        return merged if len(merged) <= MAX_TEXT_LENGTH else None

    return merge.merge_value(label, base, local, incoming, combine_texts if is_multiline else None)


def merge_public_texts(merge: ActorMerge, row: TargetRow) -> None:
    """Merge the actor's text into each field of `row` that `TEXT_FIELDS` lists for its kind."""
    actor = merge.actor
    for name in TEXT_FIELDS[actor.kind]:
        incoming = actor.get_text(name)
        local = _remove_secrets(merge, row, name) if name == "overview" else getattr(row, name)
        label, base = get_field_label(row, name), merge.get_base(name, local)
        merged = merge_text(merge, label, base, local, incoming, is_multiline=name not in SINGLE_LINE_FIELDS)
        merge.next_base.values[name] = incoming
        merge.result.assign_values(row, {name: merged})


def _remove_secrets(merge: ActorMerge, row: GameRow, name: str) -> str:
    """Return the field without the text that an earlier import published and that the file marks secret."""
    text: str = getattr(row, name)
    if not merge.is_linked or name in merge.base.values:
        return text
    new_secrets = [secret for secret in merge.actor.secrets if secret not in merge.base.secrets]
    public = split_paragraphs(merge.actor.texts.get(name, ""))
    return merge_paragraphs([secret for secret in new_secrets if secret not in public], text, [])


def merge_secrets(merge: ActorMerge, row: TargetRow) -> None:
    """Merge the actor's secret paragraphs into `row.gm_notes`.

    A player's import only appends, and what it reports does not depend on the existing notes.
    """
    base, incoming = merge.base.secrets, list(dict.fromkeys(merge.actor.secrets))
    if not merge.game.is_gm:
        incoming = list(dict.fromkeys([*base, *incoming]))
    merge.next_base.secrets = incoming
    if incoming == base:
        return
    notes = _merge_new_paragraphs(base, row.gm_notes, incoming, getattr(row, "intrusions", ""))
    worst_case = notes if merge.game.is_gm else "\n\n".join([row.gm_notes, *incoming[len(base) :]])
    if len(worst_case) > MAX_TEXT_LENGTH:
        raise RuleViolationError(
            f"Its secret text would take the GM’s notes past {MAX_TEXT_LENGTH:,} characters."
        )
    before, after = set(base), set(incoming)
    if merge.game.is_gm:
        before, after = set(split_paragraphs(row.gm_notes)), set(split_paragraphs(notes))
    row.gm_notes = notes
    for label, paragraphs in (
        ("For the GM’s notes", after - before),
        ("Out of the GM’s notes", before - after),
    ):
        if paragraphs:
            merge.result.changes.append(f"{label}: {format_count(len(paragraphs), 'paragraph')}")
