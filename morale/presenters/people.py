"""Presents one person's ratings and relationships, and the actions that the viewer may take for them."""

from dataclasses import dataclass

from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import get_sort_key
from morale.models import Impression, Person
from morale.rules import checks
from morale.rules.checks import Outcome
from morale.rules.recruitment import REJECTION_MESSAGES, Stance
from morale.rules.talents import ATTRIBUTE_SCALE, SKILL_SCALE, Attribute, RatingScale
from morale.services.apprentices import get_apprentice
from morale.services.membership import get_visible_group, list_speakers, may_control_person


@dataclass(frozen=True)
class Rating:
    name: str
    level: int
    # The highest level that the viewer can buy now.
    maximum: int

    @property
    def can_raise(self) -> bool:
        return self.level < self.maximum


class PersonProfile:
    def __init__(self, game: Game, person: Person) -> None:
        self.game, self.person = game, person
        self.is_own = may_control_person(game, person)
        self.group = get_visible_group(game, person)

    @property
    def may_set_talents(self) -> bool:
        """Whether the viewer may edit attributes and skills directly: a GM, or the PC's player."""
        return self.game.is_gm or (self.is_own and self.person.is_pc)

    @property
    def attributes(self) -> list[Rating]:
        """Each attribute's level, with the highest level that the viewer can buy."""
        levels = {attribute.value: getattr(self.person, attribute) for attribute in Attribute}
        return self._build_ratings(levels, ATTRIBUTE_SCALE, self.person.attribute_cdp)

    @property
    def skills(self) -> list[Rating]:
        """Each skill's level, with the highest level that the viewer can buy, sorted by name."""
        levels = {skill: self.person.skills[skill] for skill in sorted(self.person.skills, key=get_sort_key)}
        return self._build_ratings(levels, SKILL_SCALE, self.person.skill_cdp)

    @property
    def can_learn(self) -> bool:
        """Whether the viewer controls the person, who has the CDP for one skill step."""
        return self._count_affordable_steps(SKILL_SCALE, self.person.skill_cdp) > 0

    def _count_affordable_steps(self, scale: RatingScale, earmarked: int) -> int:
        return (earmarked + self.person.cdp) // self.game.get_rule_value(scale.cost) if self.is_own else 0

    def _build_ratings(self, levels: dict[str, int], scale: RatingScale, earmarked: int) -> list[Rating]:
        steps, highest = (
            self._count_affordable_steps(scale, earmarked),
            self.game.get_rule_value(scale.highest),
        )
        return [
            Rating(name, level, max(level, min(highest, level + steps))) for name, level in levels.items()
        ]

    @property
    def apprentice(self) -> Person | None:
        apprentice = get_apprentice(self.game, self.person)
        return apprentice if apprentice and self.game.can_see(apprentice) else None

    @property
    def candidates(self) -> list[Person]:
        """The visible NPCs who are willing to be this person's apprentice."""
        return self.game.list_visible(Person, would_serve=self.person)

    @property
    def may_take(self) -> bool:
        """Whether the viewer controls the PC who may take this NPC as an apprentice."""
        return bool(self.person.would_serve and may_control_person(self.game, self.person.would_serve))

    @property
    def may_meet(self) -> bool:
        """Whether the viewer has a speaker who has made no First Impression on this NPC."""
        met = {impression.of for impression, _ in self.impressions}
        return not met.issuperset(list_speakers(self.game, self.person))

    @property
    def obstacle(self) -> str:
        """The reason why the viewer has no speaker who can make an offer, or ""."""
        if not (available_speakers := list_speakers(self.game, self.person)):
            return "It takes a PC to make an offer. Make a character first."
        if not any(get_visible_group(self.game, speaker) for speaker in available_speakers):
            return "A recruit needs a group to join. A GM starts one under Morale, and brings the PCs in."
        return ""

    @property
    def is_unscored(self) -> bool:
        """Whether the person has no skills and every attribute is 0."""
        return not (self.person.skills or any(rating.level for rating in self.attributes))

    @property
    def rebuff(self) -> str:
        """The phrase that says why the NPC refuses further offers, or ""."""
        return REJECTION_MESSAGES.get(Stance(self.person.stance), "")

    @property
    def impressions(self) -> list[tuple[Impression, int]]:
        """The visible First Impressions on this NPC, each with the modifier that it gives."""
        impressions = self.game.list_visible(Impression, on=self.person)
        return [
            (impression, checks.get_outcome_modifier(Outcome(impression.outcome), self.game.get_rule_value))
            for impression in impressions
        ]
