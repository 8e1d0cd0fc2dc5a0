"""Registries of the panels that apps contribute to shared pages.

An app uses `@DESK_PANELS.register_panel(...)` in its panels.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from campaigns.registry import Registry

type PanelContext = dict[str, Any] | None
type PanelContextBuilder = Callable[..., PanelContext]


@dataclass(frozen=True)
class Panel:
    """`build_context(game, *subject)` returns the context of `template`, or None to omit the panel."""

    template: str
    build_context: PanelContextBuilder
    aside: bool


class PanelRegistry(Registry[Panel]):
    def register_panel[F: PanelContextBuilder](
        self, order: int, template: str, *, rule_set: str = "", aside: bool = False
    ) -> Callable[[F], F]:
        """Return a decorator that registers a function as the context builder of a panel with `template`."""

        def register_builder(build_context: F) -> F:
            self.add(Panel(template, build_context, aside), order=order, rule_set=rule_set)
            return build_context

        return register_builder


# The board is rendered once for everyone: it has no request, so no forms and no links to members' pages.
BOARD_PANELS = PanelRegistry()
DESK_PANELS = PanelRegistry()
HOME_PANELS = PanelRegistry()
SHEET_PANELS = PanelRegistry()  # subject: a character
COMMUNITY_PANELS = PanelRegistry()  # subject: a community
ACCOUNT_PANELS = PanelRegistry()  # the list of campaigns; subject: the user, and the game is None
PANEL_REGISTRIES = {
    "board": BOARD_PANELS,
    "desk": DESK_PANELS,
    "home": HOME_PANELS,
    "sheet": SHEET_PANELS,
    "community": COMMUNITY_PANELS,
    "account": ACCOUNT_PANELS,
}
