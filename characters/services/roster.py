"""Creating characters, assigning them to players, and changing their XP and shins."""

from uuid import UUID

from django.core.exceptions import PermissionDenied

from campaigns.models import Membership
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.registry import MenuItem, Registry
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from characters.models import CYPHER, Character, Skill
from characters.rules import types

MAX_CHARACTERS = 200
COUNTER_LABELS = {"xp": "XP", "shins": "shins"}
# Links to other ways of creating a character, shown beside the standard form.
CHARACTER_CREATORS = Registry[MenuItem]()


def create_character(game: Game, character: Character) -> Character:
    """Add `character` with its starting skills. If a player creates it, it is assigned to that player."""
    if len(game.all(Character)) >= MAX_CHARACTERS:
        raise RuleViolationError(f"A campaign holds at most {MAX_CHARACTERS} characters.")
    if game.member and not game.is_gm:
        character.player_id = game.member.pk
    game.add(character)
    if character.system == CYPHER:
        for name in types.NUMENERA_SKILLS:
            level = types.get_starting_skill_level(character.type, name)
            game.add(Skill(character=character, name=name, counts_as=name, level=level))
    return character


def update_starting_skills(game: Game, character: Character, previous_type: str) -> None:
    """Move each skill still at `previous_type`'s starting level to the starting level of `character.type`."""
    for skill in game.where(Skill, character=character):
        if skill.level == types.get_starting_skill_level(previous_type, skill.numenera_skill):
            skill.level = types.get_starting_skill_level(character.type, skill.numenera_skill)


def list_own_characters(game: Game) -> list[Character]:
    """Return the characters assigned to the viewer."""
    return game.where(Character, player_id=game.member.pk) if game.member else []


def can_play_character(game: Game, character: Character) -> bool:
    """Return whether the viewer is a GM or the character's player."""
    return game.is_gm or (game.member is not None and character.player_id == game.member.pk)


def find_playable_character(game: Game, pk: UUID | str) -> Character:
    """Return the character `pk`. Raise `PermissionDenied` unless the viewer is its player or a GM."""
    character = game.get_visible_or_404(Character, pk)
    if not can_play_character(game, character):
        raise PermissionDenied(f"{character} is another player's character.")
    return character


def assign_character(game: Game, character_id: UUID, member: Membership) -> str | None:
    """Make `member` the character's player. Return the ledger summary, or None if the character is gone."""
    if (character := game.get(Character, character_id)) is None:
        return None
    character.player_id = member.pk
    return f"{member} now plays {character}"


def award_xp(character: Character, amount: int) -> None:
    """Add XP from the GM, and reset `practice_xp` so that Gain Experience is available again."""
    character.xp = min(MAX_AMOUNT, character.xp + amount)
    character.practice_xp = 0


def adjust_counter(game: Game, character: Character, field_name: str, amount: int) -> str:
    """Add `amount` to a field of `COUNTER_LABELS`, and return the ledger summary."""
    label, value = COUNTER_LABELS[field_name], getattr(character, field_name)
    if not 0 <= value + amount <= MAX_AMOUNT:
        limit = "below 0" if amount < 0 else f"above {MAX_AMOUNT:,}"
        raise RuleViolationError(
            f"{format_signed(amount)} would take {character}'s {label} {limit}, from {value:,}."
        )
    if field_name == "xp" and amount > 0 and game.is_gm:
        award_xp(character, amount)
    else:
        setattr(character, field_name, value + amount)
    return f"{character}: {format_signed(amount)} {label.removesuffix('s') if abs(amount) == 1 else label}"
