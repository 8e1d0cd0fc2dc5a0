"""The simulated users that keep playing during the faults, and the invariants checked for them."""

import time
from contextlib import contextmanager, suppress
from itertools import count
from threading import Event, Thread

import httpx

from campaigns.rules.calendar import NINTH_WORLD, Unit
from tests.http_client import ServerClient
from tests.processes import wait_until
from tests.site.markup import ParsedPage

CAMPAIGN_PATH = "/c/faults/"
CREATE_CAMPAIGN_CODE = """
from faults import campaign
membership = campaign.create_campaign("Faults")
print(membership.campaign_id, membership.campaign.shared_path, campaign.create_session_key(membership))
"""
COMPARE_CHRONICLES_CODE = """
from faults import campaign
entries = campaign.list_chronicle_entries("{campaign}")
assert len(entries) >= {months}, "The chronicle is too short."
assert entries == campaign.simulate_expected_chronicle({months}), "The chronicles differ."
"""


class StreamViewer(Thread):
    """Reads the shared page's event stream and reconnects as app.js does, without reloading the page."""

    def __init__(self, url):
        super().__init__(daemon=True)
        self.client, self.board = ServerClient(url, timeout=40), ""
        self.start()

    def run(self):
        """Store the latest HTML from the event stream in `board`, reconnecting indefinitely."""
        while True:
            with suppress(httpx.HTTPError), self.client.open_event_stream("stream/") as events:
                for name, data in events:
                    self.board = data if name == "message" else self.board
            time.sleep(0.2)


class Workload:
    def __init__(self, sites, query):
        self.sites, self.query = sites, query
        self.campaign_id, shared_path, session_key = sites[0].run_python(CREATE_CAMPAIGN_CODE).split()
        self.clients = [ServerClient(site.build_url()) for site in sites]
        for client in self.clients:
            client.cookies["sessionid"] = session_key
        self.viewers = [StreamViewer(site.build_url(shared_path)) for site in sites]
        self.month_count, self.confirmed_notes, self._note_numbers = 0, set(), count()

    def get_confirmation_data(self):
        """Return the data that the Confirm button of the next month's preview submits."""
        page = self.clients[0].get(f"{CAMPAIGN_PATH}advance/?amount=1&unit=month").raise_for_status()
        return ParsedPage(CAMPAIGN_PATH, page.text).forms[0].get_initial_data()

    def post(self, path, data=None, client_index=0):
        """POST `data` to `path`, and return whether the server confirmed it with a redirect."""
        try:
            return self.clients[client_index].post(CAMPAIGN_PATH + path, data=data).is_redirect
        except httpx.HTTPError:
            return False
        finally:
            self.clients[client_index].cookies.delete("messages")

    def write_note(self, client_index=0):
        """POST a uniquely numbered chronicle note, and return whether the server confirmed it."""
        text = f"Note {next(self._note_numbers)}"
        if is_confirmed := self.post("chronicle/new/", {"text": text}, client_index):
            self.confirmed_notes.add(text)
        return is_confirmed

    @contextmanager
    def write_notes_in_background(self):
        """Write chronicle notes from a thread for the duration of the block."""
        stop_event = Event()

        def write_notes():
            for index in count():
                self.write_note(index % len(self.clients))
                if stop_event.wait(0.2):
                    return

        writer_thread = Thread(target=write_notes)
        writer_thread.start()
        try:
            yield
        finally:
            stop_event.set()
            writer_thread.join()

    def count_advances(self):
        return self.query("SELECT count(*) FROM downtime_recap")[0][0]

    def check_invariants(self):
        """Assert that no month or confirmed note is lost or duplicated, and that viewers are current."""
        today = NINTH_WORLD.add_duration(0, self.month_count, Unit.MONTH)
        assert self.count_advances() == self.month_count, (
            f"{self.count_advances()} advances for {self.month_count} months"
        )
        assert self.query("SELECT today FROM campaigns_world") == [(today,)], "The clock is wrong."
        notes = [
            text
            for [text] in self.query("SELECT text FROM campaigns_chronicleentry WHERE text LIKE 'Note %'")
        ]
        assert len(notes) == len(set(notes)), "A note was written twice."
        assert self.confirmed_notes <= set(notes), f"Confirmed and lost: {self.confirmed_notes - set(notes)}"
        date = NINTH_WORLD.format_date(today)
        wait_until(
            lambda: all(f">{date}<" in viewer.board for viewer in self.viewers), f"phones to show {date}", 45
        )

    def check_chronicle(self):
        """Assert that the chronicle equals that of an identical campaign which had no faults."""
        self.sites[0].run_python(
            COMPARE_CHRONICLES_CODE.format(campaign=self.campaign_id, months=self.month_count)
        )
