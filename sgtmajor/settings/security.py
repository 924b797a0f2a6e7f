"""Secrets, hosts and sign-in. An https SGTMAJOR_PUBLIC_URL turns the production settings on."""

import os
import secrets
import tempfile
from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from sgtmajor.settings.environment import DATA_DIR, env


def _stored_secret() -> str:
    path = DATA_DIR / "secret-key"
    if not path.exists():
        # Only the first attempt to link the file succeeds, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


SECRET_KEY = os.environ.get("SGTMAJOR_SECRET_KEY") or _stored_secret()
if len(SECRET_KEY) < 50 or len(set(SECRET_KEY)) < 12 or SECRET_KEY.startswith("django-insecure-"):
    raise ImproperlyConfigured(
        "The secret key is unsafe. Set SGTMAJOR_SECRET_KEY to 50 or more random characters, "
        f"or unset it and have one made in {DATA_DIR / 'secret-key'}."
    )

PUBLIC_URL = env.str("SGTMAJOR_PUBLIC_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname):
    raise ImproperlyConfigured("SGTMAJOR_PUBLIC_URL must be an address such as https://cards.example.org.")
if _public.path or _public.query or _public.fragment:
    raise ImproperlyConfigured(
        "SGTMAJOR_PUBLIC_URL must end at the host name or port. The site cannot be served under a path, "
        "so give it a host name of its own, such as https://cards.example.org."
    )

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("SGTMAJOR_ALLOWED_HOSTS", default=[])]
if _public.hostname:
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

_behind_tls = _public.scheme == "https"
PROXIES = env.int("SGTMAJOR_PROXIES", 1 if _behind_tls else 0)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _behind_tls
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
if _behind_tls:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["games.accounts.backends.ThrottledPasswordBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "/sign-in/"

# Other sites may call the API with a token. Cookies are never shared with them.
CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"^/api/"
