"""Starter plans for installations."""

from functools import partial

from crafting.rules.blueprint import build_starter_plan
from crafting.rules.kinds import Kind

build_installation_plan = partial(build_starter_plan, Kind.INSTALLATION)

PLANS = (
    build_installation_plan(
        "glow-mast", "Glow mast", 1,
        "A pole of cold light that keeps a street or a yard lit from dusk to dawn.",
        {"io": 3}, parts=6, size=10,
    ),
    build_installation_plan(
        "alarm-mech", "Alarm mech", 2,
        "Shrieks when a creature it has not been introduced to crosses the line it watches.",
        {"io": 3, "responsive_synth": 2}, parts=10, size=3,
    ),
    build_installation_plan(
        "vermin-ward", "Vermin ward", 2,
        "Hums at a pitch that drives crawling things out of one granary or storehouse.",
        {"io": 2, "responsive_synth": 2}, parts=8, size=3,
    ),
    build_installation_plan(
        "water-purifier", "Water purifier", 2,
        "Turns a foul stream or a brine well into drinking water for a hundred people.",
        {"io": 4, "responsive_synth": 2}, parts=14, size=10,
    ),
    build_installation_plan(
        "dart-turret", "Dart turret", 3,
        "Tracks whatever its keeper points at and peppers it with slivers of synth.",
        {"io": 4, "responsive_synth": 2, "apt_clay": 2}, parts=18, size=5, damage=1,
    ),
    build_installation_plan(
        "hovering-slab", "Hovering slab", 3,
        "A platform that floats along a set path, carrying a cartload or six passengers.",
        {"responsive_synth": 3, "apt_clay": 3}, parts=20, size=10,
    ),
    build_installation_plan(
        "pabulum-extruder", "Pabulum extruder", 3,
        "Presses weeds and peelings into a bland paste that feeds twenty people.",
        {"io": 4, "responsive_synth": 3, "apt_clay": 2}, parts=22, size=8,
    ),
    build_installation_plan(
        "far-speaking-spire", "Far-speaking spire", 4,
        "Carries a voice to any other spire of its kind within a week’s walk.",
        {"responsive_synth": 3, "bio_circuitry": 2, "pliable_metal": 2}, parts=28, size=20,
    ),
    build_installation_plan(
        "force-field-generator", "Force field generator", 4,
        "Raises a pane of stiffened air across a gate or a breach.",
        {"responsive_synth": 4, "synthsteel": 2, "pliable_metal": 2}, parts=32, size=8, armor=1,
    ),
    build_installation_plan(
        "lightning-turret", "Lightning turret", 4,
        "A swivelling coil that throws a bolt as far as a good archer can shoot.",
        {"io": 4, "responsive_synth": 3, "pliable_metal": 2}, parts=30, size=8, damage=1,
    ),
    build_installation_plan(
        "automender", "Automender", 5, "A padded hollow that closes the wounds of whoever sleeps in it.",
        {"apt_clay": 3, "bio_circuitry": 4, "mimetic_gel": 2}, parts=40, size=8, health=3,
    ),
    build_installation_plan(
        "malady-sieve", "Malady sieve", 5,
        "An arch that draws fevers and blights out of those who walk slowly through it.",
        {"responsive_synth": 4, "bio_circuitry": 3, "mimetic_gel": 2}, parts=38, size=10, health=2,
    ),
    build_installation_plan(
        "poison-turret", "Poison turret", 5,
        "Brews its own venom from damp air and sprays it over attackers.",
        {"apt_clay": 3, "bio_circuitry": 3, "mimetic_gel": 2}, parts=36, size=8, damage=2,
    ),
    build_installation_plan(
        "rain-caller", "Rain caller", 5,
        "Coaxes a night of steady rain out of a clear sky, about once a week.",
        {"io": 6, "pliable_metal": 2, "quantium": 2}, parts=34, size=5,
    ),
    build_installation_plan(
        "fabricator", "Fabricator", 6,
        "Copies any plain object that fits in its hopper, given the same weight of scrap.",
        {"apt_clay": 6, "synthsteel": 4, "mimetic_gel": 3, "amber_crystal": 2},
        parts=70, size=30, infrastructure=3,
    ),
    build_installation_plan(
        "force-shield", "Force shield", 6,
        "Hangs a curved screen over the roofs that turns stones and fire aside.",
        {"synthsteel": 4, "quantium": 3, "amber_crystal": 2}, parts=56, size=12, armor=2,
    ),
    build_installation_plan(
        "lightning-tower", "Lightning tower", 6,
        "Stores up storms and lets them out on anything marching below.",
        {"pliable_metal": 4, "azure_steel": 4, "amber_crystal": 2}, parts=60, size=30, damage=2,
    ),
    build_installation_plan(
        "lightning-cannon", "Lightning cannon", 7,
        "A barrel as long as a barge, whose bolt can split a siege beast.",
        {"azure_steel": 5, "quantium": 3, "monopole": 2}, parts=76, size=20, damage=3,
    ),
    build_installation_plan(
        "phase-veil", "Phase veil", 7,
        "Hides the whole community for an hour: from outside there is only empty ground.",
        {"mimetic_gel": 5, "thaum_dust": 3, "kaon_dot": 2}, parts=72, size=15, note="can hide the community",
    ),
    build_installation_plan(
        "psychic-cannon", "Psychic cannon", 7,
        "Fills an army’s heads with a noise that none of them can afterwards describe.",
        {"bio_circuitry": 6, "smart_tissue": 3, "psiranium": 2}, parts=74, size=15, damage=3,
    ),
    build_installation_plan(
        "force-dome", "Force dome", 8, "Closes a shimmering shell over everything within five hundred feet.",
        {"azure_steel": 6, "amber_crystal": 4, "monopole": 2, "virtuon_particle": 1},
        parts=100, size=15, armor=3,
    ),
    build_installation_plan(
        "dimensional-abode", "Dimensional abode", 9,
        "A doorway to a pocket of elsewhere, with room inside for everyone.",
        {"quantium": 6, "protomatter": 2, "midnight_stone": 2, "tamed_iron": 1},
        parts=130, size=12, infrastructure=6, note="shelter in a pocket dimension",
    ),
)  # fmt: skip
