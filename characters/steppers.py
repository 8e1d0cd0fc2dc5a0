"""The server side of every − and + control. `static/steppers.js` queues the taps, and retries them."""

import re
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.utils import timezone

from accounts.access import Request
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import commit_and_redirect, redirect_to_url
from characters.models.receipts import STEP_KEY_LENGTH, StepReceipt

# Longer than MAX_STEP_AGE_MS in steppers.js, so that a receipt outlives every retry of its step.
RECEIPT_RETENTION = timedelta(days=3)
STEP_PATTERN = re.compile(rf"([0-9a-z]{{1,{STEP_KEY_LENGTH}}}):(-?[1-9][0-9]{{0,6}})")


def apply_steps(
    request: Request, game: Game, direction: int, adjust: Callable[[int], str], *, announce: bool = False
) -> HttpResponse:
    """Call `adjust(signed_amount)` and commit, once for each step in the request that has no receipt.

    `adjust` returns the ledger summary or raises `RuleViolationError`. It must look its rows up on every
    call, because a commit resets `game`. A plain form post is one step of `direction` (1 or -1) times its
    `amount` field. With `announce`, each step gets a success message with Undo.
    """

    def commit_step(amount: int) -> None:
        try:
            summary = adjust(amount)
            if announce:
                commit_and_redirect(request, game, summary)
            else:
                ledger.commit_changes(game, summary)
        except RuleViolationError as error:
            game.reset()
            if str(error) not in reported_errors:
                reported_errors.add(str(error))
                messages.error(request, str(error))

    reported_errors: set[str] = set()
    if "step" not in request.POST:
        commit_step(direction * _parse_amount(request.POST.get("amount") or "1"))
        return redirect_to_url(request, game)
    steps = dict(map(_parse_step, request.POST.getlist("step")))
    receipts = StepReceipt.objects.filter(campaign=game.campaign)
    receipts.filter(created_at__lt=timezone.now() - RECEIPT_RETENTION).delete()
    processed_keys = set(receipts.filter(key__in=steps).values_list("key", flat=True))
    for key, amount in steps.items():
        if key not in processed_keys:
            # A refused step gets a receipt too: a retry must not apply it once it has become legal.
            StepReceipt.objects.create(campaign=game.campaign, key=key)
            commit_step(amount)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _parse_amount(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,7}", text) or not 1 <= int(text) <= MAX_AMOUNT:
        raise RuleViolationError(f"The amount must be a whole number from 1 to {MAX_AMOUNT:,}.")
    return int(text)


def _parse_step(text: str) -> tuple[str, int]:
    """Parse "key:amount" into an idempotency key and a signed amount, or raise BadRequest."""
    if (match := STEP_PATTERN.fullmatch(text)) is None or abs(int(match[2])) > MAX_AMOUNT:
        raise BadRequest(f"Each step must be key:amount, with a non-zero amount of at most {MAX_AMOUNT}.")
    return match[1], int(match[2])
