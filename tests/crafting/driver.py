"""A test driver with Ketta, a tier 2 Wright of Thawl, who has five plans and the stock for one turret."""

from campaigns.models import RollCounter, RollOverride
from characters.models import Character
from characters.rules.types import Type
from characters.services import stock
from crafting.models import Project, ProjectNote
from crafting.presenters.projects import ProjectViewModel
from crafting.services import plans, progress
from tests.fixtures import parse_form_data, submit_form

TURRET_COST = {"io": 4, "responsive_synth": 3, "pliable_metal": 2, "parts": 30}
# Makes the turret difficulty 2: one roll a day for two days.
TWO_DAY_OPTIONS = {"assets": 2, "ability": 1}


def confirm_removal(client, url):
    """Press Remove, confirm it, and return the text of the confirmation page."""
    preview = client.post(url, {"remove": ""})
    assert preview.status_code == 200
    assert client.post(url, {**parse_form_data(preview), "remove": ""}).status_code == 302
    return preview.text


class CraftingDriver:
    def __init__(self, campaign_fixture, client):
        self.campaign_fixture, self.client = campaign_fixture, client
        self.thawl = campaign_fixture.create_community()
        self.ketta = campaign_fixture.create_character(type=Type.WRIGHT, tier=2, effort=2)
        self.give_stock(self.ketta, **TURRET_COST)
        with campaign_fixture.edit_and_commit() as game:
            for key in ("lightning-turret", "rejuvenator", "lamp-moth", "hover-disc", "salvagers-lens"):
                plans.learn_plan(game, game.get(Character, self.ketta.pk), plans.get_plan_or_404(game, key))

    def give_stock(self, holder, **units):
        with self.campaign_fixture.edit_and_commit() as game:
            for material, amount in units.items():
                stock.add_stock(game, game.get(type(holder), holder.pk), material, amount, "Test")

    def get_stock(self, holder):
        return stock.get_stock(self.campaign_fixture.load_game(), holder)

    def get_planner_url(self, key="lightning-turret"):
        return self.campaign_fixture.build_url("crafting:planner", key, self.ketta)

    def request_estimate(self, key="lightning-turret", **choices):
        form_data = {**parse_form_data(self.client.get(self.get_planner_url(key))), **choices}
        return self.client.get(self.get_planner_url(key), form_data, headers={"HX-Request": "true"})

    def start_project(self, key="lightning-turret", **choices):
        response = submit_form(self.client, self.get_planner_url(key), **choices)
        assert response.status_code == 302, response.context["form"].errors
        return self.campaign_fixture.load_game().all(Project)[-1]

    def get_state(self, project):
        game = self.campaign_fixture.load_game()
        return ProjectViewModel(game, game.get(Project, project.pk))

    def load_dice(self, *faces):
        """Set the faces of Ketta's next subtask rolls."""
        with self.campaign_fixture.edit_and_commit() as game:
            subject = f"craft/{self.ketta.serial}"
            roll_count = counter.count if (counter := game.first(RollCounter, subject=subject)) else 0
            for number, face in enumerate(faces, roll_count + 1):
                game.add(RollOverride(key=f"{subject}/{number}#1d20", face=face))

    def work_days(self, days):
        with self.campaign_fixture.edit_and_commit() as game:
            for _ in range(days):
                for project in game.all(Project):
                    progress.advance_project_one_day(game, project)

    def get_log_lines(self):
        return [note.text for note in self.campaign_fixture.load_game().query_history(ProjectNote)][::-1]

    def set_house_rules(self, **values):
        with self.campaign_fixture.edit_and_commit() as game:
            game.world.house_rules.update(values)
