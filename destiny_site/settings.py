"""One settings module for both modes; docs/hosting.md lists the environment variables."""

import re
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
from celery.schedules import crontab
from django.utils.csp import CSP
from platformdirs import user_data_path

from destiny_site.secret_key import get_or_create_secret_key
from destiny_site.storage_errors import exit_on_storage_error

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.str("ALDEIA_DATA_DIR", "") or user_data_path("aldeia")).expanduser().resolve()
try:
    with exit_on_storage_error(DATA_DIR):
        DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        SECRET_KEY = env.str("ALDEIA_SECRET_KEY", "") or get_or_create_secret_key(DATA_DIR)
except OSError as error:
    raise SystemExit(f"Cannot use {DATA_DIR} as the data directory: {error.strerror}.") from None

DEBUG = env.bool("ALDEIA_DEBUG", False)
OPEN_SIGNUP = env.bool("ALDEIA_OPEN_SIGNUP", False)
REDIS_URL: str = env.str("REDIS_URL", "")
DISCORD_API = env.str("ALDEIA_DISCORD_API", "https://discord.com/api/v10")

# The address that players use. If it is empty, URLs are built from the address that the server listens on.
SITE_URL: str = env.str("ALDEIA_URL", "").rstrip("/")
LISTEN_HOST, LISTEN_PORT = "127.0.0.1", 8000
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
# `check_host` adds this machine's own names and addresses as they are used.
ALLOWED_HOSTS = [*LOOPBACK_HOSTS]
site_host = re.sub(r":\d+$", "", SITE_URL.partition("://")[2]).lower()
if SITE_URL:
    if not re.fullmatch(r"https?://[^/?#@\s]+", SITE_URL):
        raise SystemExit(f"ALDEIA_URL must look like https://aldeia.example, with no path. It is {SITE_URL}")
    ALLOWED_HOSTS.append(site_host)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Otherwise every client would have the proxy's IP address and share its rate limits.
    ALLAUTH_TRUSTED_PROXY_COUNT = 1
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # HSTS applies to every port, so on localhost it would break plain HTTP for every local program.
    SECURE_HSTS_SECONDS = 0 if site_host in LOOPBACK_HOSTS else 365 * 24 * 60 * 60
    # Subdomains and preloading are for the domain's owner to decide, and `require_https` redirects.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021", "security.W008"]
else:
    # Browsers ignore this header over plain HTTP on a home network, and log an error about it.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
}

INSTALLED_APPS = [
    "destiny_site",
    "api",
    "integrations",
    "archive",
    "search",
    "downtime",
    "conflicts",
    "crafting",
    "settlements",
    "morale",
    "minimal_d6",
    "maps",
    "communities",
    "characters",
    "campaigns",
    "accounts",
    "allauth",
    "allauth.account",
    "django_htmx",
    "ninja",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "destiny_site.middleware.set_log_context",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "destiny_site.middleware.check_host",
    "destiny_site.middleware.require_https",
    "django.middleware.common.CommonMiddleware",
    "campaigns.web.middleware.serve_shared_page_early",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.access.DenyByDefaultMiddleware",
]

ROOT_URLCONF = "destiny_site.urls"
TIME_ZONE = "UTC"
USE_I18N = False
# Also the body limit of every view that has no `limit_upload`.
DATA_UPLOAD_MAX_MEMORY_SIZE = 2_500_000

FORM_RENDERER = "campaigns.forms.rendering.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "campaigns.templatetags.aldeia"],
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    [
                        "campaigns.web.template_loader.WhitespaceCollapsingLoader",
                        "django.template.loaders.app_directories.Loader",
                    ],
                )
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}

database: dict[str, Any] = (
    env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "aldeia.sqlite3"}
)
if database["ENGINE"].endswith("sqlite3"):
    database["CONN_MAX_AGE"] = None
    # IMMEDIATE takes the write lock at BEGIN, which stands in for select_for_update.
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    from destiny_site.connection_pool import check_connection_or_drain_pool

    database.setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": 16,
        "timeout": 10,
        "check": check_connection_or_drain_pool,
        # Fail early and let the next request retry, so a long outage does not end in a long backoff.
        "reconnect_timeout": 4,
    }
DATABASES = {"default": database}

CACHES = {
    # Rate limit counters have their own cache, so that page traffic cannot evict them.
    "default": {
        "BACKEND": "accounts.rate_limit_cache.RateLimitCache"
        if REDIS_URL
        else "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
    "pages": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "pages",
        "OPTIONS": {"MAX_ENTRIES": 1_000},
    },
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "campaigns:list"
# A group may meet only monthly, so sessions are long-lived.
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {"login": "accounts.forms.LoginForm"}
ACCOUNT_RATE_LIMITS = {"link": "30/m/ip", "calculator": "600/m/ip"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Emulated acks crash a worker that loses Redis in mid-task. The next sweep resends whatever is lost.
CELERY_BROKER_TRANSPORT_OPTIONS = {"ack_emulation": False}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
# Due times are stored in the database, so beat needs no persistent state.
CELERY_BEAT_SCHEDULER = "destiny_site.beat:ClockChangeScheduler"
CELERY_BEAT_SCHEDULE = {
    # Messages expire, so a worker that was down for a week does not find a backlog of 10,000.
    "sweep": {
        "task": "downtime.tasks.enqueue_due_advances",
        "schedule": crontab(),
        "options": {"expires": 120},
    },
    "discord": {"task": "integrations.discord.tasks.sweep_webhooks", "schedule": crontab()},
    # Frequent, because a laptop may run the server for only one evening a month.
    "maintenance": {"task": "archive.tasks.run_maintenance", "schedule": crontab(minute="*/5")},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"storage_errors": {"()": "destiny_site.storage_errors.StorageErrorFilter"}},
    "formatters": {"default": {"()": "destiny_site.log_format.LogFormatter"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "default", "filters": ["storage_errors"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # 4xx responses are routine, so only server errors are logged.
        "django": {"handlers": [], "level": "ERROR"},
        # A standalone worker replaces the root handlers.
        "celery.app.trace": {"filters": ["storage_errors"]},
    },
}
