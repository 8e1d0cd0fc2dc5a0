"""Writes a project's log and its chronicle entries."""

from campaigns.models import Row, Tone
from campaigns.persistence.game import Game
from communities.models import Structure
from crafting.models import Project, ProjectNote

TOPIC = "crafting"


def get_subjects(project: Project) -> list[Row | None]:
    """Return the rows that a line about `project` may name, including the structure that it will become."""
    people = (project.crafter, project.helper, project.follower, project.ally_character)
    product = project.community and Structure(id=project.product_id, community=project.community)
    return [
        project,
        *people,
        project.community,
        product,
        project.structure,
        project.item and project.item.item,
    ]


def add_project_note(game: Game, project: Project, text: str, icon: str, tone: Tone = Tone.PLAIN) -> str:
    """Add `text` to the project's log, and return it."""
    fields = {"text": text, "icon": icon, "tone": tone, "secret": project.is_secret}
    line = ProjectNote(project_id=project.pk, title=project.title, **fields)
    game.add(line, subjects=get_subjects(project))
    return text


def announce_project_event(
    game: Game, project: Project, text: str, icon: str, tone: Tone = Tone.PLAIN
) -> str:
    """Add `text` to the chronicle and to the project's log, and return it."""
    subjects = get_subjects(project)
    game.add_chronicle_entry(
        f"{text}.", icon, tone=tone, secret=project.is_secret, topic=TOPIC, subjects=subjects
    )
    return add_project_note(game, project, text, icon, tone)
