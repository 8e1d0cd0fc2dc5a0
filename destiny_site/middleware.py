"""Middleware that sets the log context, validates the Host header and redirects HTTP to HTTPS."""

import re

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.http.request import split_domain_port
from django.utils.cache import add_never_cache_headers

from accounts import network
from campaigns.log_context import current_campaign_slug
from campaigns.web.middleware import Handler
from destiny_site.error_responses import build_error_response

CAMPAIGN_PATH_PATTERN = re.compile(r"/(?:c|api/v1/campaigns)/([-a-zA-Z0-9_]+)")


def set_log_context(get_response: Handler) -> Handler:
    """Name the path's campaign in log lines, even if the request fails before it loads a `Game`."""

    def handle_request(request: HttpRequest) -> HttpResponseBase:
        match = CAMPAIGN_PATH_PATTERN.match(request.path_info)
        # It is not reset afterwards, because Django logs error responses outside the middleware.
        current_campaign_slug.set(match[1] if match else None)
        return get_response(request)

    return handle_request


def check_host(get_response: Handler) -> Handler:
    """Allow this machine's current names and addresses, and explain the rejection of any other host."""

    def handle_request(request: HttpRequest) -> HttpResponseBase:
        try:
            request.get_host()
        except DisallowedHost:
            host = request.headers.get("Host", "")
            domain, _ = split_domain_port(host)
            if not domain or domain not in network.get_own_hosts():
                message = (
                    f"This server does not answer to “{host}”. Use the address that it printed when it "
                    "started, or set ALDEIA_URL to the address that players use and start it again."
                )
                return build_error_response(request, 400, "Unknown address", message)
            settings.ALLOWED_HOSTS.append(domain)
        return get_response(request)

    return handle_request


def require_https(get_response: Handler) -> Handler:
    """If SITE_URL is https, redirect plain HTTP to it. Loopback hosts stay usable without the proxy."""

    def handle_request(request: HttpRequest) -> HttpResponseBase:
        if not settings.SITE_URL.startswith("https://") or request.is_secure() or request.path == "/healthz":
            return get_response(request)
        if network.is_loopback_host(split_domain_port(request.get_host())[0]):
            response = get_response(request)
            for cookie in response.cookies.values():
                cookie["secure"] = ""
            return response
        # Browsers cache a permanent redirect, which would outlive a change of ALDEIA_URL.
        redirect = HttpResponseRedirect(settings.SITE_URL + request.get_full_path(), preserve_request=True)
        add_never_cache_headers(redirect)
        return redirect

    return handle_request
