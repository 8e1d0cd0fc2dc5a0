"""The three-PC search for a satellite's site, and the founding of the satellite."""

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from characters.models import Follower
from communities.models import Community, Resident, Standing
from communities.rules.growth import MAX_REQUIRED_SETTLERS
from communities.services import stats
from downtime.models import Expedition, Task
from downtime.rules.tasks.general import SATELLITE, SATELLITE_CREW_SIZE, SATELLITE_NEEDS
from downtime.task_queue.handlers.base import TaskHandler
from downtime.task_queue.scheduler import get_slot_blocker

ADMINISTRATOR_ROLE, ADMINISTRATOR_LEVEL = "administrator", 3


def get_search_days(game: Game) -> int:
    """Return the total working days that the search for a satellite's site takes."""
    return len(SATELLITE_NEEDS) * game.calendar.month


def list_completed_expeditions(game: Game) -> list[Expedition]:
    return [expedition for expedition in game.all(Expedition) if expedition.progress >= get_search_days(game)]


def _list_crew_tasks(game: Game, task: Task) -> list[Task]:
    """Return every PC's satellite search task for the community of `task`."""
    return game.where(Task, kind=SATELLITE.key, community=task.community)


class SatelliteSearchHandler(TaskHandler):
    def get_run_blocker(self, game: Game, task: Task) -> str | None:
        """Return a message if the search is complete or has too few PCs, or None."""
        done_days, total_days = self.get_progress(game, task)
        if done_days >= total_days:
            return "The last site still waits for its administrator."
        available_ids = {
            crew_task.character_id
            for crew_task in _list_crew_tasks(game, task)
            if crew_task is task
            or crew_task.is_running
            or (crew_task.state == Task.State.QUEUED and get_slot_blocker(game, crew_task) is None)
        }
        return (
            f"It takes {SATELLITE_CREW_SIZE} PCs at once, and has {len(available_ids)}."
            if len(available_ids) < SATELLITE_CREW_SIZE
            else None
        )

    def get_progress(self, game: Game, task: Task) -> tuple[int, int]:
        """Return the working days done and needed of the community's shared expedition."""
        expedition = game.first(Expedition, community=task.community) if task.community else None
        return expedition.progress if expedition else 0, get_search_days(game)

    def list_required_tasks(self, game: Game, task: Task) -> list[Task]:
        """Return the search tasks of the whole crew."""
        return _list_crew_tasks(game, task)

    def work_one_day(self, game: Game, task: Task) -> None:
        """Advance the expedition once for the whole crew, and remove their tasks at its end."""
        crew = [crew_task for crew_task in _list_crew_tasks(game, task) if crew_task.is_running]
        if task is not crew[0] or task.community is None:
            return
        expedition = game.first(Expedition, community=task.community) or game.add(
            Expedition(community=task.community)
        )
        expedition.progress += 1
        subjects = [expedition, task.community, *(crew_task.character for crew_task in crew)]
        month_count, extra_days = divmod(expedition.progress, game.calendar.month)
        if not extra_days:
            text = f"The search for {expedition} secures {SATELLITE_NEEDS[month_count - 1]}."
            game.add_chronicle_entry(text, SATELLITE.icon, tone=Tone.GOOD, topic="task", subjects=subjects)
        if expedition.progress >= get_search_days(game):
            game.add_chronicle_entry(
                f"{expedition} now lacks only an administrator.",
                SATELLITE.icon,
                topic="task",
                subjects=subjects,
            )
            for crew_task in _list_crew_tasks(game, task):
                game.remove(crew_task)


def found_satellite(
    game: Game, expedition: Expedition, name: str, administrator: Follower | str
) -> Community:
    """Create the satellite of a completed `expedition`. `administrator` is a follower or an NPC's name."""
    if expedition not in list_completed_expeditions(game):
        raise RuleViolationError(f"The search has run {expedition.progress} of {get_search_days(game)} days.")
    follower = administrator if isinstance(administrator, Follower) else None
    if follower and follower.level < ADMINISTRATOR_LEVEL:
        raise RuleViolationError(
            f"{follower} is level {follower.level}, and this takes {ADMINISTRATOR_LEVEL}.", "follower"
        )
    posts = game.where(Resident, follower=follower, is_administrator=True) if follower else []
    if post := next((post for post in posts if post.community.standing == Standing.SATELLITE), None):
        raise RuleViolationError(f"{follower} runs {post.community} already.", "follower")
    parent = expedition.community
    old_rank = stats.compute_community_rank(game, parent)
    satellite = game.add(
        Community(name=name, standing=Standing.SATELLITE, parent=parent, population=MAX_REQUIRED_SETTLERS)
    )
    level = follower.level if follower else ADMINISTRATOR_LEVEL
    resident = game.add(
        Resident(
            community=satellite,
            name=str(administrator),
            role=ADMINISTRATOR_ROLE,
            level=level,
            follower=follower,
            is_administrator=True,
        )
    )
    game.remove(expedition)
    gain = stats.compute_community_rank(game, parent) - old_rank
    text = f"{satellite} is founded under {administrator}" + (
        f": {format_signed(gain)} rank for {parent}." if gain else "."
    )
    subjects = [satellite, parent, resident, follower]
    game.add_chronicle_entry(text, SATELLITE.icon, tone=Tone.GOOD, secret=parent.secret, subjects=subjects)
    return satellite
