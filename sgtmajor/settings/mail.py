"""E-mail, which is sent only if EMAIL_URL is set."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from sgtmajor.settings.environment import env
from sgtmajor.settings.security import PUBLIC_URL

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}
_ADVICE = (
    "EMAIL_URL must be such as smtp+tls://user:password@mail.example.org:587, "
    "with any / ? # @ or % in the user or the password percent-encoded."
)

_url = env.str("EMAIL_URL", "")
SENDS_EMAIL = bool(_url)
if SENDS_EMAIL:
    try:
        _parts = urlsplit(_url)
        _port = _parts.port or _PORTS[_parts.scheme]
    except (KeyError, ValueError):
        raise ImproperlyConfigured(_ADVICE) from None  # The error could quote a part of the password.
    if _parts.scheme not in _PORTS or not _parts.hostname or "@" in _url.partition(_parts.netloc)[2]:
        raise ImproperlyConfigured(_ADVICE)
    # django-environ treats smtps as STARTTLS, though it means TLS from the start.
    _config = env.email_url_config(
        _parts._replace(scheme=_parts.scheme.replace("smtps", "smtp+ssl")).geturl()
    )
    vars().update({name: value for name, value in _config.items() if value is not None}, EMAIL_PORT=_port)

EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = (
    env.str("SGTMAJOR_EMAIL_FROM", "") or f"sgtmajor@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)
PASSWORD_RESET_TIMEOUT = 24 * 3600
