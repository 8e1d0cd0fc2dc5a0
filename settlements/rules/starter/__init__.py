"""The default entries of each roll table, written for this project. They apply until the GM edits it."""

from settlements.rules.roll_tables import EntriesByTable, RollTable
from settlements.rules.starter import people, places, story_hooks

STARTER_ENTRIES: EntriesByTable = {
    RollTable.VENTURE: places.VENTURES,
    RollTable.SIGHT: places.SIGHTS,
    RollTable.SHIFT: places.SHIFTS,
    RollTable.TROUBLE: story_hooks.TROUBLES,
    RollTable.PROMPT: story_hooks.PROMPTS,
    RollTable.TREASURE: story_hooks.TREASURES,
    RollTable.ENCOUNTER: people.ENCOUNTERS,
    RollTable.FACTION: people.FACTIONS,
    RollTable.NPC: people.NPCS,
}
