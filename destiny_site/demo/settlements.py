"""Demo settlements, and a visit in progress to one of them."""

from destiny_site.demo.builder import DemoBuilder
from settlements.models import District, Location, Settlement, Trouble
from settlements.rules.generation import SettlementPart
from settlements.rules.starter.story_hooks import TROUBLES
from settlements.rules.visit import Pace
from settlements.services import community_links, drafts, visits
from settlements.services.visits import SubmittedFaces

VISITED_SETTLEMENT_NAME = "Quill Crossing"


def add_settlement_data(builder: DemoBuilder) -> None:
    _add_public_settlements(builder)
    _add_visit(builder)
    _add_secret_rows(builder)


def _add_settlement(builder: DemoBuilder, **fields: object) -> Settlement:
    settlement = builder.game.add(Settlement(**fields))
    drafts.roll_parts(builder.game, settlement, {SettlementPart.DISTRICTS})
    return settlement


def _add_public_settlements(builder: DemoBuilder) -> None:
    game = builder.game
    ford = _add_settlement(
        builder,
        name=VISITED_SETTLEMENT_NAME,
        size="townlet",
        population=700,
        tier=3,
        wealth=1,
        status=-1,
        leadership="Corrupt",
        look="Colorful",
        notes="The only bridge for six days' walk, and it knows it.",
        gm_notes="The toll keeper answers to Vexmarrow.",
    )
    community_links.create_linked_community(game, ford)
    game.add(Trouble(settlement=ford, text=TROUBLES[3], marks=6))
    hamlet = _add_settlement(
        builder, name="Mirrhollow", size="hamlet", population=80, tier=1, status=2, look="Idyllic"
    )
    game.add(Trouble(settlement=hamlet, text=TROUBLES[8], marks=1, helped=1))
    builder.commit("Mapped the river road")


def _add_visit(builder: DemoBuilder) -> None:
    game = builder.game
    visit = visits.start_visit(game, builder.get_row_by_name(Settlement, VISITED_SETTLEMENT_NAME))
    district = game.first(District, settlement=visit.settlement)
    visits.explore_location(visit, district, "Pell looks for a buyer", SubmittedFaces(location=(1, 6)))
    visits.explore_location(visit, district, "Brack follows a rumour", SubmittedFaces(location=(3, 4)))
    visits.spend_watch(
        visit, Pace.RECKLESS, "Dorrun refuses the toll", SubmittedFaces(tension=(4, 1), complication=(3,))
    )
    builder.commit(f"Spent the day in {VISITED_SETTLEMENT_NAME}")


def _add_secret_rows(builder: DemoBuilder) -> None:
    game = builder.game
    ford = builder.get_row_by_name(Settlement, VISITED_SETTLEMENT_NAME)
    plot = "The Vexmarrow tithe: Every tenth traveller is led away for a quiet word."
    game.add(Trouble(settlement=ford, text=plot, marks=2, secret=True))
    game.add(Location(settlement=ford, text="The Vexmarrow cellar: It is under the toll house.", secret=True))
    _add_settlement(
        builder, name="Vexmarrow Deep", size="thorp", population=40, tier=1, look="Dismal", secret=True
    )
    drafts.generate_draft(game).name = "Vexmarrow Landing"
    builder.commit("Prepared what lies downriver")
