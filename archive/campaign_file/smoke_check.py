"""The last step of an import, which detects rows that are valid separately but inconsistent together."""

import logging
from contextlib import suppress

from campaigns.models import GameRow, Membership
from campaigns.persistence.game import Game
from campaigns.registry import reconcile_state
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.panel_registry import (
    BOARD_PANELS,
    COMMUNITY_PANELS,
    DESK_PANELS,
    HOME_PANELS,
    SHEET_PANELS,
    PanelRegistry,
)
from characters.models import Character
from communities.models import Community
from downtime.time import simulation

logger = logging.getLogger(__name__)


def run_smoke_check(member: Membership) -> None:
    """Build the main pages' panels and simulate one month, without committing.

    Raise `RuleViolationError` if any of it fails.
    """
    game = Game(member.campaign, member)
    subjects: list[tuple[PanelRegistry, list[GameRow]]] = [
        (DESK_PANELS, []),
        (HOME_PANELS, []),
        (BOARD_PANELS, []),
    ]
    subjects += [(SHEET_PANELS, [row]) for row in game.all(Character)]
    subjects += [(COMMUNITY_PANELS, [row]) for row in game.all(Community)]
    current_step = "the game"
    try:
        for page, subject in subjects:
            for panel in page.list_enabled(game):
                current_step = f"{panel.template} {' '.join(map(str, subject))}".strip()
                panel.build_context(game, *subject)
        current_step = "the next change"
        reconcile_state(game)
        current_step = "the next month"
        game.reset()
        # A valid campaign can refuse to advance, such as during a conflict.
        with suppress(RuleViolationError):
            simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))
    except Exception as error:
        logger.info("An imported campaign could not be played", exc_info=True)
        raise RuleViolationError(
            f"The rows do not fit together, and {current_step} would fail with {error!r}.", "file"
        ) from error
