"""Demo MinimalD6 data: one character, two turns into a fight."""

from characters.models import Character
from destiny_site.demo.builder import DemoBuilder
from minimal_d6.models import Enemy, Sheet
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import ClassName
from minimal_d6.services import attacks, fights, sheets
from minimal_d6.services.attacks import Attack


def add_character_and_fight(builder: DemoBuilder) -> None:
    game = builder.game
    wren = Sheet(level=2, choices_left=1, might=1, speed=5, intellect=3, armor="light", weapon_name="Sling")
    wren.build = (
        Build.create_initial(ClassName.JACK).add_special("trick shot").add_focus_special("bolt of lightning*")
    )
    character = Character(name="Wren", descriptor="Impulsive", focus="Rides the Lightning")
    sheets.create_character(game, character, wren, ["Pocket thunderhead", "Mending gnats"])
    fight = fights.start_fight(game)
    hound, murden = Enemy(name="Broken hound"), Enemy(name="Murden", level=3, speed=5, armor="light")
    for enemy in (hound, murden, Enemy(name="Vexmarrow's stalker", level=4, secret=True)):
        fights.add_enemy(game, enemy)
    fight.turn = hound.turn_position
    attacks.resolve_attack(game, Attack(hound, wren, "speed", faces=(6,), damage_faces=(3, 1)))
    attacks.resolve_attack(game, Attack(murden, wren, "speed", faces=(2, 4)))
    builder.commit("Wren ran into an ambush")
