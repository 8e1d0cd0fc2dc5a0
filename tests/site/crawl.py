"""A crawler that finds pages by following links, so that new apps are covered automatically."""

from collections import Counter, deque
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from django.core.cache import caches
from django.db import transaction
from django.urls import Resolver404, resolve

from tests.site.markup import ParsedPage

SECRET_MARKER = "vexmarrow"


def classify_url(url):
    """Return a key shared by URLs that differ only in row IDs, or None for an external or static URL."""
    parts = urlsplit(url)
    if parts.scheme or parts.netloc or parts.path.startswith("/static/"):
        return None
    try:
        match = resolve(parts.path)
    except Resolver404:
        return (parts.path,)
    string_arguments = [value for value in match.kwargs.values() if isinstance(value, str)]
    return (match.route, *string_arguments, *sorted(parse_qs(parts.query)))


def walk_urls(start_urls, visit_url, per_kind, per_route=20):
    """Call `visit_url(url)`, which returns more URLs, breadth first and within the two limits."""
    queue, seen_urls, visit_counts = deque(start_urls), set(start_urls), Counter()
    while queue:
        url = queue.popleft()
        kind = classify_url(url)
        if kind is None or visit_counts[kind] >= per_kind or visit_counts[kind[0]] >= per_route:
            continue
        visit_counts.update([kind, kind[0]])
        for link in visit_url(url):
            if link not in seen_urls:
                seen_urls.add(link)
                queue.append(link)


def crawl_pages(client, *start_urls, per_kind=2, **limits):
    """Return the response for each URL that `client` reaches from `start_urls`."""
    pages = {}

    def visit_url(url):
        response = pages[url] = client.get(url)
        return [response.url] if response.status_code == 302 else parse_response(url, response).links

    walk_urls(start_urls, visit_url, per_kind, **limits)
    return pages


def get_body_text(response):
    return response.getvalue().decode(errors="replace")


def parse_response(url, response):
    return ParsedPage(url, get_body_text(response) if "html" in response.get("Content-Type", "") else "")


def list_forms(pages):
    return [form for url, response in pages.items() for form in parse_response(url, response).forms]


def list_linked_urls(pages):
    """Return every link and form target in `pages`, whether or not it was visited."""
    urls = set(pages)
    for url, response in pages.items():
        page = parse_response(url, response)
        urls.update(page.links, (url for form in page.forms for url, _ in form.buttons))
    return sorted(filter(classify_url, urls))


def select_url_per_route(urls):
    return {classify_url(url)[0]: url for url in urls}


@contextmanager
def rollback_changes():
    """Roll back the block's database changes, and clear the caches."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    # Rate limit counters and pages cached by revision would outlive the rollback.
    for cache in caches.all():
        cache.clear()
