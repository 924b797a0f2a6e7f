"""Apps, middleware, templates and logging."""

from pathlib import Path

from sgtmajor.settings.environment import DATA_DIR, env


def _feature_folders(name: str) -> list[Path]:
    """Return the folder with this name from each feature that has one."""
    root = Path(__file__).resolve().parents[2]
    apps = ("sgtmajor", "tournaments", "bots", "games")
    return [folder for app in apps for folder in sorted(root.glob(f"{app}/*/{name}"))]


INSTALLED_APPS = [
    "sgtmajor",
    "tournaments",
    "bots",
    "games",
    "games.accounts",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "sgtmajor.server.middleware.tag_request",
    "sgtmajor.server.middleware.require_forwarded_proto",
    "django.middleware.security.SecurityMiddleware",
    "sgtmajor.server.middleware.honour_refusal_of_gzip",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sgtmajor.server.middleware.CompressPages",
    "django.middleware.http.ConditionalGetMiddleware",
    "sgtmajor.server.caching.RevisionMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "sgtmajor.server.middleware.content_security_policy",
    "sgtmajor.server.middleware.keep_search_engines_off",
    "sgtmajor.server.middleware.refuse_unreadable_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "games.accounts.sessions.renew_session",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "sgtmajor.server.middleware.set_csrf_cookie",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "sgtmajor.urls"
WSGI_APPLICATION = "sgtmajor.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": _feature_folders("templates"),
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "sgtmajor.site.context.visitor",
            ],
            "libraries": {
                "pages": "games.web.tags",
                "cards": "games.play.tags",
                "arenas": "tournaments.arenas.tags",
                "daily": "tournaments.daily.tags",
                "open_tables": "tournaments.open_tables.tags",
                "ladder": "tournaments.ladder.tags",
                "nights": "tournaments.nights.tags",
                "standings": "tournaments.standings.tags",
                "week": "tournaments.week.tags",
            },
        },
    }
]

# The web server collects the files as it starts, and sets STATIC_ROOT. See sgtmajor.server.static.
STATIC_URL = "/static/"
STATICFILES_DIRS = _feature_folders("static")
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "sgtmajor.server.static.HashedStorage"},
}
STATIC_ROOT = DATA_DIR / "static"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = env.str("SGTMAJOR_TIME_ZONE", "") or "UTC"

LOG_LEVEL = env.str("SGTMAJOR_LOG_LEVEL", "INFO").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"tags": {"()": "games.web.logs.TagFilter"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s%(tags)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["tags"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{app: {"level": LOG_LEVEL} for app in ("sgtmajor", "tournaments", "bots", "games")},
    },
}
