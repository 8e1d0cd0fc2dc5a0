"""What happens to a MinimalD6 sheet and its fight when the character is removed."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from campaigns.persistence.references import SoftReference, register_soft_references
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler
from characters.models import Character
from minimal_d6.models import MINIMAL_D6, Sheet
from minimal_d6.services import fights

UNLISTED_MODELS.add(Sheet)


@register_soft_references(Character)
def iter_sheet_references(character: Character) -> Iterator[SoftReference]:
    """Yield the dependency of a MinimalD6 `character` on its sheet, which has no foreign key."""
    if character.system == MINIMAL_D6:
        yield SoftReference("system", Sheet, {"character_id": character.pk})


@register_removal_handler(Sheet)
def describe_sheet_removal(game: Game, sheet: Sheet) -> Iterator[str]:
    """Yield the removal's messages, and log that the character leaves the fight, if in one."""
    yield f"{sheet}'s MinimalD6 sheet is removed."
    if sheet.turn_position:
        yield fights.add_log_entry(game, f"{sheet} leaves the fight.", sheet)
