"""Starter plans for cyphers, artifacts, vehicles and automatons."""

from functools import partial

from crafting.rules.blueprint import build_starter_plan
from crafting.rules.kinds import Kind

build_cypher_plan = partial(build_starter_plan, Kind.CYPHER)
build_artifact_plan = partial(build_starter_plan, Kind.ARTIFACT)
build_vehicle_plan = partial(build_starter_plan, Kind.VEHICLE)
build_limited_automaton_plan = partial(build_starter_plan, Kind.LIMITED_AUTOMATON)
build_true_automaton_plan = partial(build_starter_plan, Kind.TRUE_AUTOMATON)

PLANS = (
    build_cypher_plan(
        "clinging-paste", "Clinging paste", 1, "Fixes two things together for a day.",
        {"io": 2}, parts=2,
    ),
    build_cypher_plan(
        "detonation", "Detonation", 2, "Thrown, it bursts for damage equal to its level.",
        {"io": 2, "responsive_synth": 1}, parts=4,
    ),
    build_cypher_plan(
        "rejuvenator", "Rejuvenator", 2, "A bitter lozenge that restores its level in Pool points.",
        {"io": 1, "responsive_synth": 2}, parts=3,
    ),
    build_cypher_plan(
        "instant-shelter", "Instant shelter", 3,
        "A pellet that swells into a hard one-room dome when wetted.",
        {"responsive_synth": 2, "apt_clay": 2}, parts=6,
    ),
    build_cypher_plan(
        "ray-emitter", "Ray emitter", 3, "One searing shot at long range, for damage equal to its level.",
        {"io": 2, "apt_clay": 1}, parts=6,
    ),
    build_cypher_plan(
        "blink-bead", "Blink bead", 6, "Crushed, it puts its user anywhere in sight.",
        {"quantium": 2, "thaum_dust": 1}, parts=12,
    ),
    build_artifact_plan(
        "salvagers-lens", "Salvager’s lens", 2,
        "Shows where the iotum lies in a dead machine: an asset on salvaging.",
        {"io": 4, "responsive_synth": 3}, parts=10,
    ),
    build_artifact_plan(
        "arc-bow", "Arc bow", 4, "A bow with no string, whose shots deal 2 more damage.",
        {"responsive_synth": 3, "pliable_metal": 3}, parts=20,
    ),
    build_artifact_plan(
        "battle-armor", "Battle armor", 6,
        "A jointed shell that is worn as medium armor and protects like heavy.",
        {"synthsteel": 5, "azure_steel": 3, "amber_crystal": 1}, parts=44,
    ),
    build_vehicle_plan(
        "motor-wain", "Motor wain", 2, "A six-wheeled wagon that pulls itself at a walking pace.",
        {"io": 6, "responsive_synth": 4}, parts=26, size=15,
    ),
    build_vehicle_plan(
        "hover-disc", "Hover disc", 3, "Skims at knee height with one rider, over water as well as land.",
        {"responsive_synth": 4, "apt_clay": 3}, parts=24, size=5,
    ),
    build_vehicle_plan(
        "galloping-gambado", "Galloping gambado", 4,
        "A saddle on four springy legs that clears walls and ravines.",
        {"apt_clay": 3, "synthsteel": 3, "pliable_metal": 3}, parts=38, size=8,
    ),
    build_vehicle_plan(
        "windrider", "Windrider", 5, "A single wing that its pilot stands on and steers by leaning.",
        {"pliable_metal": 4, "azure_steel": 2, "quantium": 2}, parts=42, size=8,
    ),
    build_limited_automaton_plan(
        "lamp-moth", "Lamp moth", 1, "Flutters ahead of its maker, giving light.",
        {"io": 3}, parts=5, size=1,
    ),
    build_limited_automaton_plan(
        "porter-crab", "Porter crab", 3, "Follows one person and carries whatever is strapped to its back.",
        {"io": 4, "responsive_synth": 3, "apt_clay": 2}, parts=22, size=4,
    ),
    build_limited_automaton_plan(
        "sentry-hound", "Sentry hound", 4, "Walks a set round and bites those it does not know.",
        {"responsive_synth": 3, "bio_circuitry": 2, "synthsteel": 2}, parts=30, size=4,
    ),
    build_true_automaton_plan(
        "clockwork-confidant", "Clockwork confidant", 4,
        "Thinks, talks and remembers, and soon has opinions of its own.",
        {"apt_clay": 4, "bio_circuitry": 5, "pliable_metal": 2}, parts=44, size=3,
    ),
    build_true_automaton_plan(
        "iron-warden", "Iron warden", 7, "A tall, grave guardian that chooses for itself whom to protect.",
        {"synthsteel": 6, "azure_steel": 4, "smart_tissue": 3, "psiranium": 1}, parts=90, size=9,
    ),
)  # fmt: skip
