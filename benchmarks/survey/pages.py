"""Times each kind of page and form submission, found by crawling links and forms."""

from functools import partial
from statistics import median

from benchmarks.runner import measure_seconds
from benchmarks.survey.snapshot import DatabaseSnapshot
from campaigns.persistence import changes, ledger
from communities.models import Community
from tests.site.crawl import classify_url, walk_urls
from tests.site.markup import ParsedPage

REPEAT_COUNT = 3
# Each kind of page is reported as the slowest of this many samples.
SAMPLES_PER_KIND = 4
# Some actions are available only after others, such as resolving an exchange after starting a conflict.
MAX_ACTION_DEPTH = 3


def format_url_label(url):
    """Return the report label of `url`: its route without the campaign prefix, and qualifiers."""
    route, *words = classify_url(url)
    return " ".join([route.removeprefix("c/<slug:slug>").replace("uuid:", ""), *words[1:4]])


def build_edited_form_data(form):
    """Return the data of `form` with one text field changed, since an unchanged form writes nothing."""
    data = form.build_valid_data()
    for name, control in form.controls.items():
        if control.type in {"text", "textarea"} and any(control.values):
            return data | {name: f"{control.values[0]}s"}
    return data


class PageTimer:
    """Crawls a campaign as one user, and records seconds by label for pages, downloads and actions."""

    def __init__(self, client, campaign):
        self.client, self.campaign, self.root = client, campaign, campaign.get_absolute_url()
        self.pages, self.downloads, self.actions, self.no_op_actions = {}, {}, {}, set()
        self.routes, self._forms = set(), []

    def measure_pages(self, *start_paths):
        """Crawl the campaign from `start_paths`, time each kind of page, and collect its forms."""
        walk_urls(
            [self.root + path for path in start_paths],
            self._measure_page,
            per_kind=SAMPLES_PER_KIND,
            per_route=2 * SAMPLES_PER_KIND,
        )

    def measure_actions(self):
        """Time the POST of each button of the forms that `measure_pages` collected."""
        self._measure_form_buttons(self._forms, MAX_ACTION_DEPTH)

    def _measure_page(self, url):
        """Record the median time of a GET of `url`, and return the URLs to crawl next."""
        if url.startswith("/c/") and not url.startswith(self.root):
            return []
        response = self.client.get(url)
        if response.is_redirect:
            return [response.headers["Location"]]
        if not response.is_success or "event-stream" in response.headers["Content-Type"]:
            return []
        self.routes.add(classify_url(url)[0])
        self._invalidate_caches()
        seconds = median(
            measure_seconds(partial(self.client.get, url), self._invalidate_caches)
            for _ in range(REPEAT_COUNT)
        )
        is_file = "Content-Disposition" in response.headers
        times, label = self.downloads if is_file else self.pages, format_url_label(url)
        times[label] = max(seconds, times.get(label, 0))
        page = ParsedPage(url, "" if is_file else response.text)
        self._forms += [(url, form) for form in page.forms]
        return page.links

    def _invalidate_caches(self):
        """Increment the revision as a small write does, so that no page is timed from the cache."""
        with ledger.lock_game(self.campaign.pk) as game:
            changes.invalidate_table_caches(game.campaign, [Community])
            ledger.increment_revision(game.campaign)

    def _measure_form_buttons(self, forms, depth):
        """Time each POST button of `forms` that is not yet timed, following up to `depth` actions."""
        buttons = [
            (
                page_url,
                url,
                build_edited_form_data(form) | button_data,
                " ".join(["POST", format_url_label(url), *button_data]),
            )
            for page_url, form in forms
            if form.method == "post" and all(control.type != "file" for control in form.controls.values())
            for url, button_data in form.buttons or [(form.action, {})]
            if url.startswith(self.root)
        ]
        if all(label in self.actions for *_, label in buttons):
            return
        with DatabaseSnapshot() as snapshot:
            for page_url, url, data, label in buttons:
                if label not in self.actions or (label in self.no_op_actions and depth == MAX_ACTION_DEPTH):
                    self._measure_submission(snapshot, page_url, url, data, label, depth)

    def _measure_submission(self, snapshot, page_url, url, data, label, depth):
        """Time one POST from `snapshot`. If it changed the game, time the next page's forms too."""
        times = []
        for _ in range(REPEAT_COUNT):
            snapshot.restore()
            self.client.get(page_url)
            revision_before = self._get_revision()
            times.append(measure_seconds(partial(self._post_form, page_url, url, data)))
        self.actions[label] = median(times)
        self.routes.add(classify_url(url)[0])
        if self._get_revision() == revision_before:
            self.no_op_actions.add(label)
            return
        self.no_op_actions.discard(label)
        if depth > 1:
            next_response = self.client.get(
                self._last_response.headers.get("Location", page_url), follow_redirects=True
            )
            next_page = ParsedPage(next_response.url.path, next_response.text)
            self._measure_form_buttons(
                [(next_response.url.path, form) for form in next_page.forms], depth - 1
            )

    def _post_form(self, page_url, url, data):
        self._last_response = self.client.post(
            url, data=data, headers={"Referer": str(self.client.base_url.join(page_url))}
        )
        assert not self._last_response.is_server_error, (
            f"POST {url} answered {self._last_response.status_code}"
        )
        self.client.cookies.delete("messages")

    def _get_revision(self):
        self.campaign.refresh_from_db(fields=["revision"])
        return self.campaign.revision
