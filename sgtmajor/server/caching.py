"""Which pages are cached, which revisions they follow, and which writes raise those revisions.

A tournament's own revision is also raised by `lifecycle.lock`, which every write to its results takes.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Check
from games.accounts.models import Ban, Player, User
from games.play.models.match import Match
from games.play.signals import match_advanced
from games.web import revisions
from sgtmajor.server.middleware import PLAY_PATHS
from tournaments.clubs.models.club import Club, Member
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.sitting import TableMatch
from tournaments.events.models.tournament import Tournament

SLOW_SECONDS_PER_MOVE = 600
TOURNAMENT_PAGES = {"tournament", "projector", "table", "desk", "tournaments-print", "tournaments-embed"}
LIST_PAGES = {
    "home",
    "matches",
    "ladder",
    "tournaments",
    "schedule",
    "season",
    "seasons-print",
    "seasons-embed",
    "clubs",
    "club",
    "all-time",
}
# A write to any other address raises the SITE revision, so a new feature cannot leave a page out of date by
# forgetting to raise a revision.
_LEAVES_OTHER_TOURNAMENTS_ALONE = re.compile(
    r"/api/v1/(tournaments/\d+/(tables|sittings|penalties|entries/check-in)/|matches/$|matches/[^/]+/hint/|rules/|notifications/)"
)


class RevisionMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: dict[str, Any]
    ) -> None:
        """Read a cached page's revisions, before its view reads anything else."""
        page = request.resolver_match.view_name if request.resolver_match else ""
        if page in TOURNAMENT_PAGES:
            request.META[revisions.IN_REQUEST] = revisions.read(
                [revisions.SITE, revisions.RIGHTS, revisions.of_tournament(kwargs["id"])]
            )
        elif page in LIST_PAGES:
            request.META[revisions.IN_REQUEST] = revisions.read([revisions.SITE, revisions.LISTS])

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_read = request.method in ("GET", "HEAD", "OPTIONS")
        if not (is_read or 400 <= response.status_code < 500 or PLAY_PATHS.match(request.path)):
            is_narrow = _LEAVES_OTHER_TOURNAMENTS_ALONE.match(request.path)
            revisions.raise_on_commit(revisions.LISTS if is_narrow else revisions.SITE)
        return response


def _raise_for_site(**kwargs: Any) -> None:
    revisions.raise_on_commit(revisions.SITE)


# Workers and commands also save these models, outside any request.
for _model in (Ban, Bot, Check, Club, Member, Player, Schedule, User):
    post_save.connect(_raise_for_site, _model)


@receiver(post_save, sender=Tournament)
def _raise_for_tournament(instance: Tournament, **kwargs: Any) -> None:
    revisions.raise_on_commit(revisions.of_tournament(instance.pk))


@receiver(match_advanced)
def _raise_for_match(match: Match, **kwargs: Any) -> None:
    # Matches among house bots end many times a second, so they raise only the lists' revision. Their
    # tournament's page changes as results are collected.
    if match.lane == Match.Lane.COMPUTE:
        _raise_once(match.pk, False, match.status)
    elif match.lane != Match.Lane.SPARE:  # The ladder raises a revision when its ratings change.
        # People follow a slow match from the lists, which say whose turn it is.
        turn = match.version if (match.seconds_per_move or 0) >= SLOW_SECONDS_PER_MOVE else None
        _raise_once(match.pk, match.ranked, match.status, match.round_number, turn)


@lru_cache(maxsize=4096)
def _raise_once(match_id: UUID, in_tournament: bool, *stage: object) -> None:
    """Raise a revision when a match is first seen at this stage.

    Other moves need none, since no cached page shows single cards.
    """
    link = TableMatch.objects.filter(pk=match_id).first() if in_tournament else None
    revisions.raise_on_commit(revisions.of_tournament(link.tournament_id) if link else revisions.LISTS)
