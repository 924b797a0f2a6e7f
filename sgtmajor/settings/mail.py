"""E-mail, which is sent only to reset passwords, and only if EMAIL_URL is set."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from sgtmajor.settings.environment import env
from sgtmajor.settings.security import PUBLIC_URL

_url = env.str("EMAIL_URL", "")
SENDS_EMAIL = bool(_url)
if SENDS_EMAIL:
    if urlsplit(_url).scheme not in ("smtp", "smtps", "smtp+tls", "smtp+ssl"):
        raise ImproperlyConfigured("EMAIL_URL must be such as smtp+tls://user:password@mail.example.org:587.")
    vars().update({name: value for name, value in env.email_url_config(_url).items() if value is not None})

EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = (
    env.str("SGTMAJOR_EMAIL_FROM", "") or f"sgtmajor@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)
PASSWORD_RESET_TIMEOUT = 24 * 3600
