"""Demo characters, their home community and its neighbours."""

from characters.models import Ability, Character, Follower, Item, Skill
from characters.rules.types import Type
from characters.services import roster, stock
from communities.models import Area, Community, Feud, Modifier, Resident, Standing, Structure
from communities.rules.stats import Scope, Stat
from communities.rules.structures import Kind
from destiny_site.demo.builder import DemoBuilder

HOME_COMMUNITY_NAME = "Lanternfall"
# Name, descriptor, type, focus, Might, Speed, Intellect, an ability and a skill.
PARTY = (
    ("Ketta", "Clever", Type.WRIGHT, "Builds Tomorrow", 9, 10, 15, "Always Tinkering", "Masonry"),
    ("Dorrun", "Rugged", Type.GLAIVE, "Defends the Gate", 16, 12, 8, "Bash", "Intimidation"),
    ("Isaveth", "Charming", Type.ARKUS, "Leads", 9, 10, 14, "Encouragement", "Persuasion"),
    ("Pell", "Swift", Type.JACK, "Works the Back Alleys", 10, 15, 11, "Pierce", "Stealth"),
    ("Oshune", "Mystical", Type.NANO, "Talks to Machines", 8, 9, 17, "Onslaught", "Healing"),
    ("Brack", "Tough", Type.DELVE, "Explores Dark Places", 13, 11, 10, "Trained Excavator", "Climbing"),
)


def add_party_and_communities(builder: DemoBuilder) -> None:
    _add_characters(builder)
    _add_home_community(builder)
    _add_neighbours(builder)


def _add_characters(builder: DemoBuilder) -> None:
    game = builder.game
    for name, descriptor, character_type, focus, might, speed, intellect, ability, skill in PARTY:
        pc = Character(
            name=name,
            descriptor=descriptor,
            type=character_type,
            focus=focus,
            tier=2,
            effort=2,
            xp=1,
            shins=14,
        )
        pc.might, pc.speed, pc.intellect = might, speed, intellect
        setattr(pc, max(("might", "speed", "intellect"), key=lambda pool: getattr(pc, pool)) + "_edge", 1)
        roster.create_character(game, pc)
        game.add(Ability(character=pc, name=ability))
        game.add(Skill(character=pc, name=skill))
        game.add(Item(character=pc, name="Explorer's pack"))
    ketta = builder.get_row_by_name(Character, "Ketta")
    ketta.player_id = builder.player.pk
    ketta.gm_notes = "Her first teacher now builds for Vexmarrow."
    game.add(Item(character=ketta, name="Gravity thimble", kind=Item.Kind.CYPHER, level=4))
    game.add(
        Follower(
            character=builder.get_row_by_name(Character, "Isaveth"),
            name="Tam",
            level=3,
            modifications="Ledgers, lies",
        )
    )
    stock.add_salvage(game, ketta, "responsive_synth", 4, "Brought from the road")
    builder.commit("Gathered the party")


def _add_home_community(builder: DemoBuilder) -> None:
    game = builder.game
    home = game.add(
        Community(
            name=HOME_COMMUNITY_NAME,
            base_rank=2,
            population=240,
            government="A council of five, chosen each spring",
            overview="A town in the lee of a fallen glass tower, which still lights up at dusk.",
            combat="The militia fights from the wall, and falls back to the tower.",
            gm_notes="The tower's light is a signal, and Vexmarrow is reading it.",
            intrusions="The light goes out, and a voice asks for Vexmarrow.",
        )
    )

    def add_structure(name: str, kind: Kind, level: int, size: int, **fields: object) -> Structure:
        return game.add(Structure(community=home, name=name, kind=kind, level=level, size=size, **fields))

    hall = add_structure("Moot hall", Kind.CIVIC, 5, 60, one_only=True)
    add_structure("Granary", Kind.CIVIC, 3, 40)
    add_structure("Palisade gate", Kind.DEFENSIVE, 3, 30)
    add_structure("Dew condenser", Kind.INSTALLATION, 3, 10, note="clean water for the whole town")
    add_structure("Shimmer screen", Kind.INSTALLATION, 5, 12, armor=1)
    add_structure("Vexmarrow listening post", Kind.INSTALLATION, 4, 10, secret=True)
    priest = Resident(community=home, name="Mother Quill", role="Aeon Priest", level=5, structure=hall)
    priest.stat, priest.scope, priest.amount = Stat.RANK, Scope.NUMENERA, 1
    priest.gm_notes = "She has read the Vexmarrow letters."
    game.add(priest)
    game.add(Resident(community=home, name="Vexmarrow's agent", structure=hall, amount=-1, secret=True))
    game.add(
        Modifier(
            community=home, label="Vexmarrow's tunnels", stat=Stat.INFRASTRUCTURE, amount=-1, secret=True
        )
    )
    game.add(Feud(community=home, name="The miller and Vexmarrow's agent", secret=True))
    game.add(Area(community=home, name="The Singing Stair", gm_notes="It ends at Vexmarrow's door."))
    game.add(Area(community=home, name="Vexmarrow's vault", secret=True))
    stock.add_salvage(game, home, "io", 12, "Dug from the tower")
    builder.commit(f"Founded {HOME_COMMUNITY_NAME}")


def _add_neighbours(builder: DemoBuilder) -> None:
    game = builder.game
    game.add(Community(name="Harrow Ford", standing=Standing.NEIGHBOUR, base_rank=3, population=1_300))
    game.add(
        Community(
            name="Vexmarrow Deep", standing=Standing.NEIGHBOUR, base_rank=4, population=6_000, secret=True
        )
    )
    builder.commit("Added the neighbours")
