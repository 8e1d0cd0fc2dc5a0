"""The three recruitment approaches, and the NPC's answer for each outcome."""

from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from morale.rules.checks import Outcome
from morale.rules.departures import Bond

APPROACHES = {
    Bond.COHORT: "a goal that you share",
    Bond.CONSCRIPT: "a threat that they believe",
    Bond.CONVERT: "a vision to follow",
}


class Commitment(StrEnum):
    FIRM = auto()
    UNTIL_CHECK = auto()
    WATCHING = auto()
    ESCAPING = auto()

    def is_retained_after(self, morale: Outcome) -> bool:
        """Return whether a recruit stays after a Morale Check with the outcome `morale`."""
        return self is Commitment.FIRM or (self is Commitment.WATCHING and morale.succeeded)


class Stance(StrEnum):
    """Whether someone will hear another offer."""

    OPEN = auto()
    UNCONVINCED = auto()  # by that pitch; another may work
    UNMOVED = auto()  # until circumstances change
    UNWILLING = auto()
    HOSTILE = auto()


@dataclass(frozen=True)
class Answer:
    """An NPC's answer. `text` follows the NPC's name, and the NPC joins if `commitment` is set."""

    text: str
    commitment: Commitment | None = None
    stance: Stance = Stance.UNMOVED
    would_apprentice: bool = False


def _build_apprentice_answer(text: str) -> Answer:
    return Answer(f"{text}, and would make an apprentice", Commitment.FIRM, would_apprentice=True)


ANSWERS = {
    Bond.COHORT: {
        Outcome.HIGH_INSIGHT: _build_apprentice_answer("makes your cause their own"),
        Outcome.WILD_SUCCESS: _build_apprentice_answer("joins for good"),
        Outcome.SUCCESS: Answer("comes along as far as the next Morale Check", Commitment.UNTIL_CHECK),
        Outcome.FAILURE: Answer("says no, for as long as things stand as they do"),
        Outcome.DIRE_FAILURE: Answer("wants no part of it", stance=Stance.UNWILLING),
        Outcome.LOW_INSIGHT: Answer("takes offence, and it could come to blows", stance=Stance.HOSTILE),
    },
    Bond.CONSCRIPT: {
        Outcome.HIGH_INSIGHT: _build_apprentice_answer("needs no second telling"),
        Outcome.WILD_SUCCESS: _build_apprentice_answer("comes freely and stays loyal"),
        Outcome.SUCCESS: Answer("obeys, but only as far as the next Morale Check", Commitment.UNTIL_CHECK),
        Outcome.FAILURE: Answer("plays along while looking for a way out", Commitment.ESCAPING),
        Outcome.DIRE_FAILURE: Answer("will not be forced", stance=Stance.UNWILLING),
        Outcome.LOW_INSIGHT: Answer("would sooner fight", stance=Stance.HOSTILE),
    },
    Bond.CONVERT: {
        Outcome.HIGH_INSIGHT: _build_apprentice_answer("sees the whole vision"),
        Outcome.WILD_SUCCESS: _build_apprentice_answer("believes and follows"),
        Outcome.SUCCESS: Answer(
            "joins, and will stay if the next Morale Check succeeds", Commitment.WATCHING
        ),
        Outcome.FAILURE: Answer(
            "is not persuaded, though a different pitch might work", stance=Stance.UNCONVINCED
        ),
        Outcome.DIRE_FAILURE: Answer("grows wary and keeps away", stance=Stance.UNWILLING),
        Outcome.LOW_INSIGHT: Answer("recoils, and may turn violent", stance=Stance.HOSTILE),
    },
}
UNCHANGED_ANSWER = Answer("stays on the same terms as before")
REJECTION_MESSAGES = {
    Stance.UNMOVED: "will not hear another offer until the GM says that circumstances have changed",
    Stance.UNWILLING: "has refused outright. Only the GM can reopen the matter",
    Stance.HOSTILE: "is hostile. Only the GM can reopen the matter",
}


def get_answer(approach: Bond, outcome: Outcome, *, is_member: bool = False) -> Answer:
    """Return the answer for `outcome`.

    If `is_member`, only an answer with `would_apprentice` has an effect.
    """
    reply = ANSWERS[approach][outcome]
    return UNCHANGED_ANSWER if is_member and not reply.would_apprentice else reply


def check_offer(name: str, stance: Stance, approach: Bond, pitch: str, last_pitch: str) -> None:
    """Raise if the NPC refuses recruitment offers, or `pitch` is missing or a repeat."""
    if stance in REJECTION_MESSAGES:
        raise RuleViolationError(f"{name} {REJECTION_MESSAGES[stance]}.", code=stance)
    if approach is Bond.CONSCRIPT and not pitch:
        raise RuleViolationError(
            "Conscription needs a credible threat. Say what it is.", "pitch", code="threat_required"
        )
    if stance is Stance.UNCONVINCED and normalize_name(pitch) in {"", normalize_name(last_pitch)}:
        raise RuleViolationError(
            f"{name} has heard that already. Say how this approach differs.", "pitch", code="repeated_pitch"
        )
