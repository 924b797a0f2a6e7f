"""What the operator allows, and how much of it."""

from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from games.rules.presets import DEFAULT_PRESET, PRESETS
from sgtmajor.settings.environment import env

SIGN_UP_OPEN = env.bool("SGTMAJOR_SIGN_UP", True)
GUESTS_ALLOWED = env.bool("SGTMAJOR_GUESTS", SIGN_UP_OPEN)
FOOTER = env.str("SGTMAJOR_FOOTER", "", multiline=True)
SEARCH_ENGINES = env.bool("SGTMAJOR_SEARCH_ENGINES", False)

MATCH_ACCESS = "tournaments.match_access.MatchAccess"

try:
    BOT_NETWORKS = [
        ip_network(network.strip(), strict=False)
        for network in env.list("SGTMAJOR_BOT_NETWORKS", default=[])
        if network.strip()
    ]
except ValueError as error:
    raise ImproperlyConfigured(f"SGTMAJOR_BOT_NETWORKS: {error}.") from error

MEASURE_LUCK = env.bool("SGTMAJOR_LUCK", True)
MAKE_REVIEWS = env.bool("SGTMAJOR_REVIEWS", True)

PLAY_LADDER = env.bool("SGTMAJOR_LADDER", True)
_ladders = [name.strip() for name in env.list("SGTMAJOR_LADDER_PRESETS", default=[]) if name.strip()]
LADDER_PRESETS = list(dict.fromkeys(_ladders)) or [DEFAULT_PRESET]
for _name in LADDER_PRESETS:
    _options = PRESETS[_name].options if _name in PRESETS else {}
    if _name == "bid-difference" or (_options.get("targets"), _options.get("scoring")) == (
        "bid",
        "difference",
    ):
        raise ImproperlyConfigured(
            f"SGTMAJOR_LADDER_PRESETS: {_name} cannot be a ladder. A bid of 0 can never be missed under that "
            "scoring, so a bot that always bids 0 would come first."
        )
    if not _options:
        raise ImproperlyConfigured(f"SGTMAJOR_LADDER_PRESETS: {_name} is not one of {', '.join(PRESETS)}.")

BOT_WAKE_SECONDS = env.float("SGTMAJOR_WAKE_SECONDS", 120)

UPLOADS = env.bool("SGTMAJOR_UPLOADS", True)
MOST_THINK_MS = env.int("SGTMAJOR_MOST_THINK_MS", 1000)
if MOST_THINK_MS < 1:
    raise ImproperlyConfigured("SGTMAJOR_MOST_THINK_MS must be 1 or more.")

# Admins are exempt from both THROTTLES and QUOTAS.
THROTTLES = {
    # Each name maps to (times allowed, period in seconds).
    "failed sign-ins": (10, 900),
    "failed sign-ins from one address": (50, 900),
    "password resets": (20, 3600),
    "reset messages to one address": (3, 3600),
    "sign-ups": (30, 3600),
    "sign-ups by joining link": (600, 3600),
    "accounts opened by one director's links": (1000, 86400),
    "new joining links": (60, 3600),
    "guests": (30, 3600),
    "new matches": (300, 3600),
    "invitations": (60, 3600),
    "practice matches": (120, 3600),
    "checks": (60, 3600),
    "resent positions": (120, 3600),
    "hints": (600, 3600),
    "review requests": (30, 3600),
    "second tries": (300, 3600),
    "exports": (30, 3600),
    "new versions": (60, 3600),
    "megabytes of uploads": (200, 86400),
    "new tournaments": (30, 3600),
    "new club nights": (400, 3600),
    "new clubs": (30, 3600),
    "imports": (120, 3600),
    "opened records": (60, 3600),
    "new destinations": (30, 3600),
    "test messages": (20, 3600),
    "requests to confirm": (10, 86400),
    "requests to confirm one address": (3, 86400),
    "requests from rosters": (500, 86400),
    "requests from one roster to one address": (1, 3650 * 86400),
}
QUOTAS = {
    # Each name maps to how many one account may have at a time.
    "tokens": 20,
    "webhooks": 5,
    "bots": 20,
    "unfinished matches": 40,
    "clubs": 5,
    "unused places on joining links": 500,
    "unfinished tournaments": 20,
    "planned club nights": 200,
    "schedules": 5,
    "seasons": 50,
}
