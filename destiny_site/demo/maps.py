"""Demo map: the terrain, districts and structure positions of the home community."""

from communities.models import Community, Structure
from communities.rules.structures import Kind
from destiny_site.demo.builder import DemoBuilder
from destiny_site.demo.founding import HOME_COMMUNITY_NAME
from maps.models import District, Layout, Shape
from maps.rules.layout import Direction, Terrain
from maps.services import sites

# Each point is "x,y" in feet; x increases to the east and y to the south.
TERRAIN_SHAPES = (
    (Terrain.GREENERY, "Nulberry terraces", "-470,150 -330,175 -215,270 -200,345 -330,350 -455,290"),
    (Terrain.GREENERY, "Reed beds", "185,290 290,235 335,275 310,350 200,355"),
    (Terrain.GREENERY, "Whisperwood", "90,-350 250,-355 300,-300 270,-245 170,-270 100,-300"),
    (Terrain.AREA, "Market", "-55,25 50,10 80,75 20,115 -55,90"),
    (Terrain.AREA, "Hearthside", "-235,-10 -100,20 -90,125 -150,150 -230,85"),
    (Terrain.RUIN, "The fallen tower", "-480,-255 -440,-335 -330,-310 -85,-195 -70,-150 -115,-120 -370,-195"),
    (Terrain.RIVER, "", "400,-355 375,-280 365,-200 385,-110 400,-30 390,60 365,140 365,220 390,290 400,355"),
    (Terrain.WATER, "Mirror pool", "345,75 395,45 450,70 465,125 430,175 365,180 335,130"),
    (Terrain.ROAD, "", "-30,355 -10,280 0,210 5,60 0,-40 -30,-100 -80,-135"),
    (Terrain.ROAD, "", "-470,60 -350,35 -265,45 -150,65 5,60 130,30 260,-10 330,-30 470,-45"),
    (Terrain.WALL, "", "-290,-170 -280,-60 -268,25"),
    (Terrain.WALL, "", "-262,65 -225,145 -130,195 0,210 130,190 225,115 262,10"),
    (Terrain.WALL, "", "258,-30 235,-130 150,-205 30,-225 -85,-195"),
)
STRUCTURES = (
    ("Smithy", Kind.CIVIC, 2, 25),
    ("Ferry house", Kind.CIVIC, 2, 30),
    ("Watch post", Kind.DEFENSIVE, 3, 20),
    ("Glass kiln", Kind.INSTALLATION, 4, 12),
    ("Dusk beacon", Kind.INSTALLATION, 6, 25),
    ("Sand skiff", Kind.VEHICLE, 3, 20),
)
DISTRICTS = (
    ("Towerfoot", Direction.NORTHWEST, "Homes cut into the glass, warm long after dark."),
    ("Makers' Yard", Direction.NORTHEAST, "Ketta's benches, and everything that hums."),
    ("Hearthside", Direction.WEST, "Most of the town sleeps here."),
    ("The Green", Direction.MIDDLE, "The moot, and the market every sixth day."),
    ("Waterside", Direction.EAST, "The ford, and the road to Harrow Ford."),
    ("Gateward", Direction.SOUTH, "The only gate that a cart fits through."),
)
# Structure name: (x, y, height, district name).
PLACEMENTS = {
    "Moot hall": (55, -40, 0, "The Green"),
    "Granary": (-150, -50, 0, "Hearthside"),
    "Palisade gate": (0, 210, 0, "Gateward"),
    "Dew condenser": (110, 125, 0, "Gateward"),
    "Shimmer screen": (120, -145, 0, "Makers' Yard"),
    "Glass kiln": (195, -80, 0, "Makers' Yard"),
    "Smithy": (165, 65, 0, "Waterside"),
    "Ferry house": (335, -75, 0, "Waterside"),
    "Watch post": (-275, -10, 0, "Hearthside"),
    "Dusk beacon": (-170, -200, 60, "Towerfoot"),
    "Sand skiff": (60, 275, 0, "Gateward"),
    "Vexmarrow listening post": (-385, -90, -20, "Vexmarrow's cellars"),
}


def add_map(builder: DemoBuilder) -> None:
    game, home = builder.game, builder.get_row_by_name(Community, HOME_COMMUNITY_NAME)
    game.add(
        Layout(community=home, notes="The tower lies across the north-west, and the wall closes the rest.")
    )
    for terrain, name, points_text in TERRAIN_SHAPES:
        game.add(Shape(community=home, terrain=terrain, name=name, points=_parse_points(points_text)))
    tunnel = _parse_points("-385,-90 -330,-70 -240,-75 -150,-50")
    game.add(
        Shape(community=home, terrain=Terrain.ROAD, name="Vexmarrow's tunnel", points=tunnel, secret=True)
    )
    for name, direction, notes in DISTRICTS:
        game.add(District(community=home, name=name, direction=direction, notes=notes))
    game.add(District(community=home, name="Vexmarrow's cellars", direction=Direction.SOUTHWEST, secret=True))
    for name, kind, level, size in STRUCTURES:
        game.add(Structure(community=home, name=name, kind=kind, level=level, size=size))
    for name, (x, y, height, district) in PLACEMENTS.items():
        placement = sites.place_structure(game, builder.get_row_by_name(Structure, name), x, y, height)
        placement.district = builder.get_row_by_name(District, district)
    notes = "Vexmarrow keeps a room over the toll house."
    game.add(Layout(community=builder.get_row_by_name(Community, "Harrow Ford"), notes=notes, secret=True))
    builder.commit(f"Mapped {HOME_COMMUNITY_NAME}")


def _parse_points(points_text: str) -> list[list[int]]:
    return [[int(number) for number in point.split(",")] for point in points_text.split()]
