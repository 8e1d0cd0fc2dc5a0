"""Default import options: the row that an actor updates, its type and its numenera skills."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import normalize_name
from characters.models import CYPHER, Character
from characters.rules.types import NUMENERA_SKILLS, UNDERSTANDING, Type
from characters.services import roster
from communities.models import Community, Resident, Standing
from communities.services.allegiance import list_fostered_communities
from conflicts.models import Threat
from integrations.foundry.actors import Actor
from integrations.foundry.merge_base import MergeBase
from integrations.importing.text import build_match_key
from integrations.models import ActorLink

type TargetRow = Character | Community | Resident | Threat
SKIP, NEW, NEIGHBOUR, RESIDENT_PREFIX = "skip", "new", "neighbour", "resident-"
# The nearest of Numenera's types to those of the Cypher System and The Strange.
EQUIVALENT_TYPES = {
    "warrior": Type.GLAIVE,
    "vector": Type.GLAIVE,
    "adept": Type.NANO,
    "paradox": Type.NANO,
    "explorer": Type.DELVE,
    "speaker": Type.ARKUS,
    "spinner": Type.ARKUS,
}


@dataclass(frozen=True)
class ImportOptions:
    """The user's choices for one actor."""

    # A key of `build_destination_choices`.
    destination: str
    type: str = ""
    # The file's name for each numenera skill that it has.
    skills: dict[str, str] = field(default_factory=dict)
    secret: bool = False


def list_candidate_rows(game: Game, actor: Actor) -> list[TargetRow]:
    """Return the rows of the same kind as `actor` that the viewer may update."""
    if actor.kind == "pc":
        return [pc for pc in game.where(Character, system=CYPHER) if roster.can_play_character(game, pc)]
    return [*game.all(Community)] if actor.kind == "community" else [*game.all(Resident), *game.all(Threat)]


def match_actors(game: Game, actors: list[Actor]) -> list[TargetRow | None]:
    """Return each actor's row, matched by Foundry id, then by last imported name, then by local name."""
    links = {link.row_id: link for link in game.all(ActorLink)}
    actors_by_kind = {actor.kind: actor for actor in actors}
    rows_by_kind = {kind: list_candidate_rows(game, actor) for kind, actor in actors_by_kind.items()}
    matches: list[TargetRow | None] = [None] * len(actors)
    key_functions: list[tuple[Callable[[Actor], str], Callable[[TargetRow], str]]] = [
        (lambda actor: actor.id, lambda row: links[row.pk].actor_id if row.pk in links else ""),
        (lambda actor: actor.name, lambda row: links[row.pk].name if row.pk in links else ""),
        (lambda actor: actor.name, lambda row: row.name),
    ]
    for get_actor_key, get_row_key in key_functions:
        rows_by_key = defaultdict(list)
        for kind, rows in rows_by_kind.items():
            for row in rows:
                rows_by_key[kind, normalize_name(get_row_key(row))].append(row)
        for index, actor in enumerate(actors):
            if not matches[index] and (key := normalize_name(get_actor_key(actor))):
                matches[index] = next(
                    (row for row in rows_by_key[actor.kind, key] if row not in matches), None
                )
    return matches


def get_merge_base(game: Game, row: TargetRow | None) -> MergeBase:
    """Return the values from the last Foundry import into `row`, or an empty base."""
    link = game.first(ActorLink, row_id=row.pk) if row else None
    return MergeBase.model_validate(link.base if link else {})


def build_destination_choices(game: Game, actor: Actor, matched_row: TargetRow | None) -> dict[str, str]:
    """Return the labels of the possible destinations of `actor` by key, the likeliest first."""
    updates = {str(matched_row.pk): f"Update {matched_row}"} if matched_row else {}
    if actor.kind == "npc":
        communities = sorted(
            game.all(Community), key=lambda community: community.standing != Standing.FOSTERED
        )
        residents = {
            f"{RESIDENT_PREFIX}{community.pk}": f"A new resident of {community}" for community in communities
        }
        linked_ids = {link.row_id for link in game.all(ActorLink)}
        linked = {
            str(row.pk): f"Update {row}" for row in list_candidate_rows(game, actor) if row.pk in linked_ids
        }
        return updates | residents | {NEW: "A new horde in the bestiary"} | linked | {SKIP: "Leave it out"}
    new = {NEW: "A new character"}
    if actor.kind == "community":
        new = {NEW: "A new community that the PCs foster", NEIGHBOUR: "A new neighbour"}
        new = dict(reversed(new.items())) if list_fostered_communities(game) else new
    others = {str(row.pk): f"Update {row}" for row in list_candidate_rows(game, actor)}
    return updates | new | others | {SKIP: "Leave it out"}


def parse_character_type(actor: Actor) -> Type | None:
    """Return the first Numenera type that the actor's type text names, or None."""
    words = re.findall(r"\w+", actor.type.casefold())
    return next((Type(word) for word in words if word in Type), None)


def guess_character_type(actor: Actor, matched_row: TargetRow | None, base: MergeBase) -> Type:
    """Return the type confirmed earlier, or else the file's, the row's, an equivalent or Jack."""
    if base.source_type == actor.type and (confirmed := base.values.get("type")) in Type:
        return Type(str(confirmed))
    current_type = Type(matched_row.type) if isinstance(matched_row, Character) else None
    return (
        parse_character_type(actor)
        or current_type
        or EQUIVALENT_TYPES.get(build_match_key(actor.type), Type.JACK)
    )


def guess_numenera_skills(actor: Actor, base: MergeBase) -> dict[str, str]:
    """Map each numenera skill to its name in `actor`, keeping the choices stored in `base`.

    "Numenera (crafting)" and "Salvaging" match; "Crafting armor" does not.
    """
    ordinary_names = {entry.name for entry in base.belongings if entry.model_name == "skill"}
    ordinary_names -= set(NUMENERA_SKILLS)
    guesses = {skill: name for skill, name in base.skill_names.items() if name in actor.skills}
    names = {
        build_match_key(name): name
        for name in actor.skills
        if name not in {*ordinary_names, *guesses.values()}
    }
    for skill in (skill for skill in NUMENERA_SKILLS if skill not in guesses):
        verb = build_match_key(skill).removesuffix("numenera")
        stems = (verb, verb.removesuffix("ing"), verb.removesuffix("ing") + "e")
        spellings = [spelling for stem in stems for spelling in (f"{stem}numenera", f"numenera{stem}", stem)]
        spellings += ["numenera"] * (skill == UNDERSTANDING)
        if match := next((names[spelling] for spelling in spellings if spelling in names), None):
            guesses[skill] = match
    return guesses
