"""Starter plans for commonplace structures and objects."""

from functools import partial

from crafting.rules.blueprint import build_starter_plan
from crafting.rules.kinds import Kind

build_structure_plan = partial(build_starter_plan, Kind.COMMONPLACE_STRUCTURE)
build_object_plan = partial(build_starter_plan, Kind.COMMONPLACE_OBJECT)

PLANS = (
    build_structure_plan(
        "lean-to", "Lean-to", 1, "Poles and boughs: a dry night for three.",
        materials=2, size=10,
    ),
    build_structure_plan("hut", "Hut", 2, "One round room with a hearth.", materials=8, size=15),
    build_structure_plan(
        "palisade", "Palisade", 3, "A ring of sharpened logs with a walkway behind.",
        materials=40, size=200, defensive=True,
    ),
    build_structure_plan("house", "House", 3, "Two rooms and a loft for a family.", materials=20, size=25),
    build_structure_plan("inn", "Inn", 4, "A taproom, a kitchen and eight beds.", materials=50, size=50),
    build_structure_plan(
        "watchtower", "Watchtower", 4, "Four storeys of stair with a view at the top.",
        materials=45, size=20, defensive=True,
    ),
    build_structure_plan(
        "gatehouse", "Gatehouse", 5, "Twin towers, a barred gate and a room for its guards.",
        materials=80, size=35, defensive=True,
    ),
    build_structure_plan(
        "granary", "Granary", 5, "Stone bins on stilts that hold a year’s harvest.",
        materials=70, size=40,
    ),
    build_structure_plan(
        "stone-wall", "Stone wall", 5, "Twice a person’s height, all the way round.",
        materials=160, size=300, defensive=True,
    ),
    build_structure_plan(
        "city-hall", "City hall", 5, "Where quarrels are heard and records kept.",
        materials=100, size=60, one_only=True,
    ),
    build_structure_plan(
        "caravanserai", "Caravanserai", 6, "A walled court with stalls, stores and lodging.",
        materials=200, size=120,
    ),
    build_structure_plan(
        "fortress", "Fortress", 7, "A keep and bailey that can shelter the whole town.",
        materials=500, size=200, defensive=True,
    ),
    build_object_plan("rope-ladder", "Rope ladder", 1, "Thirty feet of it, with a grapple.", materials=1),
    build_object_plan("spear", "Spear", 2, "A medium weapon that can be thrown.", materials=1),
    build_object_plan("canoe", "Canoe", 3, "Carries three people, or two and their salvage.", materials=4),
    build_object_plan("cart", "Cart", 3, "Two wheels and a pair of shafts for an aneen.", materials=6),
    build_object_plan("plate-armor", "Plate armor", 5, "Heavy armor, fitted to one wearer.", materials=8),
)  # fmt: skip
