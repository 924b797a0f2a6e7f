"""Celery. Messages only wake the workers, which find the work to be done in the database."""

import os
import re

from django.core.exceptions import ImproperlyConfigured

from bots.sandbox import memory
from sgtmajor.settings.environment import env

REDIS_URL = env.str("REDIS_URL", "")
# Celery and Redis's own client spell a socket's address differently.
_over_socket = REDIS_URL.startswith(("redis+socket://", "unix://"))
_location = REDIS_URL.partition("://")[2]
REDIS_CLIENT_URL = f"unix://{_location.replace('virtual_host=', 'db=')}" if _over_socket else REDIS_URL
# Celery accepts both `CERT_REQUIRED` and `required`, but Redis's client accepts only `required`.
REDIS_CLIENT_URL = re.sub(
    r"(?<=[?&]ssl_cert_reqs=)CERT_(\w+)", lambda found: found[1].lower(), REDIS_CLIENT_URL
)
_broker_url = (
    f"redis+socket://{re.sub('(?<=[?&])db=', 'virtual_host=', _location)}" if _over_socket else REDIS_URL
)
if REDIS_URL.startswith("rediss://") and "ssl_cert_reqs=" not in REDIS_URL:
    # Left to itself, Celery checks no certificate.
    _broker_url += f"{'&' if '?' in REDIS_URL else '?'}ssl_cert_reqs=required"

LEASE_SECONDS = env.int("SGTMAJOR_LEASE_SECONDS", 15)
if LEASE_SECONDS < 3:  # A waiting worker looks every half second, and renews once a third is gone.
    raise ImproperlyConfigured("SGTMAJOR_LEASE_SECONDS must be 3 or more.")

try:  # Processes without Django need SGTMAJOR_MEMORY_MB too, so it is only checked here.
    memory.budget()
except ValueError as refusal:
    raise ImproperlyConfigured(str(refusal)) from None

ARENA_TABLES = env.int("SGTMAJOR_ARENA_TABLES", 128)
SPARE_TABLES = 32  # Each queue keeps this many for accounts that have no match under way.
THINKING_PROCESSES = env.int("SGTMAJOR_THINKING_PROCESSES", max(1, min(4, (os.cpu_count() or 2) - 1)))
# Each kind of match (Match.Lane) has a queue, and so do the sweeps, so that none can hold up another. A queue
# has a thread for every match that may run at once, so a match that has started never waits for a thread.
WORKER_THREADS = {
    "sweeps": 4,
    "live": 128,
    "mixed": ARENA_TABLES + SPARE_TABLES,
    "arena": ARENA_TABLES + SPARE_TABLES + 64,  # Checks and wake-up calls wait here too.
    "compute": 32 + SPARE_TABLES,
    "spare": 128,
}

CELERY_BROKER_URL = _broker_url or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.02}
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "live"
CELERY_TASK_QUEUES = {queue: {"exchange": queue, "routing_key": queue} for queue in WORKER_THREADS}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
# Prefetch without limit. With a limit, a thread pool's consumer stalls for two seconds each time that it
# reaches the limit.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"queue": "sweeps", "expires": 5 * seconds}}
    for task, seconds in {
        "bots.tasks.sweep": 1,
        "bots.tasks.prune": 60,
        "tournaments.tasks.sweep": 2,
        "games.notifications.tasks.sweep": 2,
        "games.notifications.tasks.prune": 60,
        "tournaments.week.tasks.sweep": 30,
    }.items()
}
