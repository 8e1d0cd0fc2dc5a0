"""Building a conflict's log, in the public or GM version. Closing the conflict stores both in its report."""

from collections.abc import Iterable

from campaigns.persistence.game import Game
from conflicts.models import CharacterAction, Conflict, Exchange
from conflicts.rules import exchange_log
from conflicts.rules.battle import Effect
from conflicts.rules.exchange_log import ActionRecord, ExchangeLog
from conflicts.services.battles import list_combatants


def get_force_names(game: Game, conflict: Conflict, *, public: bool) -> dict[str, str]:
    """Return the combatants' names by key. With `public`, omit hidden ones."""
    return {
        combatant.key: str(combatant)
        for combatant in list_combatants(game, conflict)
        if not (public and combatant.is_hidden)
    }


def _format_success(action: CharacterAction) -> str:
    """Describe the effect that the successful `action` had, or why it had none."""
    if action.exchange > action.conflict.played:
        return "succeeded, but the exchange was never played"
    amount = action.amount if action.applied_amount is None else action.applied_amount
    if amount:
        return f"{Effect(action.effect).format_amount(amount)} for {action.target}"
    if action.effect == Effect.STRIKE:
        return f"succeeded, but {action.target} took no damage from it"
    return f"succeeded, but it changed nothing for {action.target}"


def _build_action_line(action: CharacterAction) -> exchange_log.LogLine:
    if not action.roll:
        missing_step = "ruled on" if action.awaits_ruling else "rolled"
        return exchange_log.build_log_line(
            f"{action.character}, {action}: not {missing_step} in time, so it did nothing.", "hourglass"
        )
    if action.success:
        tone = "plain" if action.applied_amount == 0 or action.exchange > action.conflict.played else "good"
        return exchange_log.build_log_line(
            f"{action.character}, {action}: {_format_success(action)} ({action.roll}).", "dices", tone
        )
    return exchange_log.build_log_line(f"{action.character}, {action}: failed ({action.roll}).", "dices")


def build_action_records(actions: Iterable[CharacterAction]) -> list[ActionRecord]:
    """Return a log record for each of `actions` that has a target or awaits a ruling."""
    return [
        ActionRecord(target=action.target.key if action.target else None, line=_build_action_line(action))
        for action in actions
        if action.awaits_ruling or action.target
    ]


def build_conflict_log(
    game: Game, conflict: Conflict, *, public: bool, is_closing: bool = False
) -> list[ExchangeLog]:
    """Return the log of each exchange. With `is_closing`, include the rolls for the unplayed next one."""
    force_names = get_force_names(game, conflict, public=public)

    def get_action_lines(
        actions: list[CharacterAction], archived: Iterable[ActionRecord] = ()
    ) -> list[exchange_log.LogLine]:
        records = [*archived, *build_action_records(actions)]
        return [
            record["line"]
            for record in records
            if record["target"] is None or record["target"] in force_names
        ]

    exchanges = [
        ExchangeLog(
            number=number,
            lines=[
                *get_action_lines(
                    game.where(CharacterAction, conflict=conflict, exchange=number), exchange.archived_actions
                ),
                *exchange_log.format_exchange_record(exchange.record, force_names),
            ],
        )
        for number, exchange in enumerate(game.where(Exchange, conflict=conflict), 1)
    ]
    rolled_actions = [
        action
        for action in game.where(CharacterAction, conflict=conflict, exchange=conflict.next_exchange)
        if action.roll
    ]
    if is_closing and (lines := get_action_lines(rolled_actions)):
        exchanges.append(ExchangeLog(number=conflict.next_exchange, lines=lines))
    return exchanges
