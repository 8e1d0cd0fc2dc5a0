"""The roll tables whose entries the rules leave to the GM. An entry has the form "Headline: detail"."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum, auto
from textwrap import shorten

from campaigns.rules.dice import Dice


class RollTable(StrEnum):
    VENTURE = auto()
    SIGHT = auto()
    SHIFT = auto()
    TROUBLE = auto()
    PROMPT = auto()
    TREASURE = auto()
    ENCOUNTER = auto()
    FACTION = auto()
    NPC = auto()

    @property
    def label(self) -> str:
        return "NPC" if self is RollTable.NPC else self.capitalize()


type EntriesByTable = Mapping[RollTable, Sequence[str]]

TABLE_DESCRIPTIONS = {
    RollTable.VENTURE: "What a district lives by.",
    RollTable.SIGHT: "Something that makes a visitor stop and look.",
    RollTable.SHIFT: "A change that comes over the whole place.",
    RollTable.TROUBLE: "What will ruin the place if nobody steps in.",
    RollTable.PROMPT: "An offer or a rumour that could become a session.",
    RollTable.TREASURE: "Something worth carrying away.",
    RollTable.ENCOUNTER: "Someone or something in the party's way.",
    RollTable.FACTION: "People with a name and an aim.",
    RollTable.NPC: "One person, and what they want.",
}
MAX_HEADLINE_LENGTH = 60


def pick_random_option[T](options: Sequence[T], dice: Dice) -> T:
    return options[dice.roll(len(options)) - 1]


def draw_unused_entry(entries: Sequence[str], dice: Dice, used_entries: Collection[str] = ()) -> str:
    """Return a random entry that is not in `used_entries`, or any entry if all are."""
    return pick_random_option([entry for entry in entries if entry not in used_entries] or entries, dice)


def split_headline(entry: str) -> tuple[str, str]:
    """Return the headline and detail of `entry`. Without a headline, its first words serve as one."""
    headline, _, detail = (part.strip() for part in entry.partition(": "))
    if headline and detail and len(headline) <= MAX_HEADLINE_LENGTH:
        return headline, detail
    if len(entry) <= MAX_HEADLINE_LENGTH:
        return entry, ""
    return shorten(entry, MAX_HEADLINE_LENGTH, placeholder="…").strip("…") or entry[
        :MAX_HEADLINE_LENGTH
    ], entry
