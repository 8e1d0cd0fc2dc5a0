"""Foundry, spreadsheets and Discord: each on a small input, and on a large one."""

from functools import partial
from itertools import count, islice, product
from time import perf_counter

from django.db import transaction
from django.test import override_settings

from benchmarks.runner import measure_seconds
from campaigns.persistence import undo
from characters.models import Character
from characters.rules.iotum import MATERIAL_NAMES
from communities.models import Community, Modifier
from downtime import catalogue
from downtime.time import simulation
from integrations.discord import outbox
from integrations.models import Webhook
from integrations.spreadsheets import file_formats
from settlements.rules.roll_tables import RollTable
from tests.fixtures import CampaignFixture, parse_form_data
from tests.integrations.discord import fake_server
from tests.integrations.foundry import actors

# The large input is ten times the small one, so a higher ratio is worse than linear.
MAX_GROWTH_RATIO = 15
campaign_numbers = count()


def run_benchmark(runner):
    for measure in (measure_foundry, measure_spreadsheets):
        small, large = measure(runner, 1), measure(runner, 10)
        for label, seconds in large.items():
            note = f"{small[label] * 1000:,.0f} ms, then {seconds * 1000:,.0f} ms"
            runner.report(label, seconds / small[label], "× the small", at_most=MAX_GROWTH_RATIO, note=note)
    for line_count in (10, 1_000):
        runner.measure_action(
            f"Discord: advance a day with {line_count:,} lines, and post it",
            partial(advance_and_post_to_discord, line_count),
            repeat=3,
        )


def build_campaign(pc_count):
    """Return the fixture of a new campaign with one community and `pc_count` PCs."""
    campaign_fixture = CampaignFixture(f"Exchange {next(campaign_numbers)}", ["destiny", "settlements"])
    with campaign_fixture.edit_and_commit() as game:
        game.add(Community(name="Thawl", base_rank=3))
        for number in range(pc_count):
            game.add(Character(name=f"PC {number}"))
    return campaign_fixture


def measure_fastest_request(action, status=200, repeat=3):
    """Return the shortest duration of `repeat` calls to `action`, each of which must return `status`."""
    times = []
    for _ in range(repeat):
        start = perf_counter()
        response = action()
        times.append(perf_counter() - start)
        assert response.status_code == status, response.text[:2_000]
    return min(times)


def measure_import(client, path, data):
    """Return the seconds taken to upload `data` to `path`, preview it and confirm it."""
    start = perf_counter()
    preview = client.post(path, files={"file": data}, follow_redirects=True)
    response = client.post(preview.url, data=parse_form_data(preview) | {"import": ""})
    assert response.status_code == 302, response.text[-2_000:]
    client.cookies.delete("messages")
    return perf_counter() - start


def measure_foundry(runner, scale):
    """Return seconds by label for Foundry imports and an export, with inputs sized by `scale`."""
    campaign_fixture, client = build_campaign(0), runner.create_client("gm")
    pc = actors.build_cypher_pc()
    pc["items"] += [
        actors.build_document(f"Rope {n}", "equipment", description="<p>Long.</p>" * 9) for n in range(40)
    ]
    data = actors.encode_actor([pc | {"name": f"PC {number}"} for number in range(10 * scale)])
    path = campaign_fixture.build_url("integrations:foundry")
    times = {"Foundry: import 10 and 100 PCs of 48 items": measure_import(client, path, data)}
    times["Foundry: import them again"] = measure_import(client, path, data)
    with campaign_fixture.edit_and_commit() as game:
        home = game.first(Community)
        for number in range(50 * scale):
            game.add(Modifier(community=home, label=f"Note {number}", stat="note"))
    export = partial(client.get, campaign_fixture.build_url("integrations:foundry_export", home))
    return times | {"Foundry: export a community of 50 and 500 modifiers": measure_fastest_request(export)}


def build_sheets(campaign_fixture, scale):
    """Return the header and rows for each sheet key. At `scale` 10 they reach each sheet's row limit."""
    holdings = product((f"PC {number}" for number in range(20 * scale)), MATERIAL_NAMES.values())
    events = [kind.name for kind in catalogue.get_event_kinds(campaign_fixture.load_game()).values()]
    return {
        "plans": (
            ["Name", "Kind", "Level", "Iotum"],
            [[f"Plan {n}", "Cypher", 3, "4 io, 2 apt clay"] for n in range(100 * scale)],
        ),
        "stock": (["Holder", "Material", "Units"], [[*pair, 5] for pair in islice(holdings, 500 * scale)]),
        "residents": (["Name", "Role", "Level"], [[f"NPC {n}", "Smith", 3] for n in range(500 * scale)]),
        "creatures": (["Name", "Level", "Traits"], [[f"Ox {n}", 3, "Flying"] for n in range(500 * scale)]),
        "settlement-tables": (
            ["Table", "Entry"],
            [[roll_table.label, f"Entry {n}"] for roll_table in RollTable for n in range(20 * scale)],
        ),
        "event-table": (["Roll", "Event"], [[n, name] for n, name in enumerate(events[: 3 * scale], 1)]),
    }


def measure_spreadsheets(runner, scale):
    """Return seconds by label to import and export each sheet, with inputs sized by `scale`."""
    campaign_fixture, times = build_campaign(20 * scale), {}
    client = runner.create_client("gm")
    for key, (header, rows) in build_sheets(campaign_fixture, scale).items():
        small_row_count = len(rows) // scale
        for kind, data in (
            ("csv", file_formats.serialize_csv(header, rows)),
            ("xlsx", file_formats.serialize_xlsx("A", header, rows)),
        ):
            label = f"{key}, {kind}, {small_row_count:,} and {10 * small_row_count:,} rows"
            times[f"Import {label}"] = measure_import(
                client, campaign_fixture.build_url("integrations:sheet", key), data
            )
            export = partial(client.get, campaign_fixture.build_url(f"integrations:sheet_{kind}", key))
            times[f"Export {label}"] = measure_fastest_request(export, repeat=1)
            with campaign_fixture.edit_and_commit() as game:
                undo_import = partial(undo.undo_entry, game, game.campaign.revision)
                times[f"Undo {label}"] = measure_seconds(undo_import)
    return times


def advance_and_post_to_discord(line_count):
    """Advance a day with `line_count` chronicle lines, and post them to a fake Discord server.

    The transaction is rolled back, so that the server's worker never sees the webhook.
    """
    with (
        fake_server.run_fake_discord_server() as discord,
        override_settings(DISCORD_API=discord.url),
        transaction.atomic(),
    ):
        campaign_fixture = build_campaign(0)
        webhook = Webhook.objects.create(
            campaign=campaign_fixture.campaign, number=fake_server.WEBHOOK_ID, token=fake_server.WEBHOOK_TOKEN
        )
        with campaign_fixture.edit_and_commit() as game:
            simulation.advance_time(game, 1)
            for number in range(line_count):
                game.add_chronicle_entry(f"Line {number} of the *news*")
        outbox.deliver_pending_posts(webhook.pk)
        assert discord.channel
        transaction.set_rollback(True)
