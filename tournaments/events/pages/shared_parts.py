"""Lets a crowd follow a night on paper by fetching only the parts of its page that they share.

The shared parts come with facts: a digest of everything else on the page, and each table's status. A page
names the facts that it rests on, and live.js fetches it whole when one of them no longer holds.
"""

import hashlib
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from games.accounts.models import Player
from games.web import revisions
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.entries import EntryInfo
from tournaments.events.queries.events import visible_parents
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.nights.pages.seating import OwnTable, SeatingPanel
from tournaments.standings.pages.standings import StandingsPanel


@dataclass(frozen=True)
class SharedParts:
    request: HttpRequest
    audience: str
    event: TournamentInfo
    entries: list[EntryInfo]
    seating: SeatingPanel | None

    def rests_on(self, viewer: Player | None) -> list[str]:
        """Return the facts on which the unshared parts of a viewer's page depend.

        There are none if the page is always fetched whole. Visitors who are not signed in share the whole
        page already.
        """
        is_plain = self.event.kind == Tournament.Kind.PAPER and not self.event.directing
        if not (viewer and self.seating and is_plain):
            return []
        table = self.seating.tables_by_player.get(viewer.pk)
        return [self._digest(), *([_status_of(table)] if table else [])]

    def response(self) -> HttpResponse:
        tables = self.seating.tables_by_player.values() if self.seating else ()
        context = {
            "me": None,
            "event": self.event,
            "seating": self.seating,
            "standings": StandingsPanel(self.request, self.event),
            "facts": [self._digest(), *sorted({_status_of(table) for table in tables})],
        }
        self.request.META[revisions.AUDIENCE] = self.audience
        # Render without the request, so that the template cannot show anything of the visitor's.
        return HttpResponse(render_to_string("events/shared_parts.html", context))

    def _digest(self) -> str:
        def make() -> str:
            event, seating = self.event, self.seating
            parents = [each and (each.pk, each.name) for each in visible_parents(event.model)]
            shown: list[object] = [self.audience, event, event.check_in_is_open, parents, self.entries]
            if seating:
                seats = {player: (each.id, each.number) for player, each in seating.tables_by_player.items()}
                shown += [seating.number, seating.sitting_numbers, seats, sorted(seating.byes)]
            return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]

        return revisions.shared(self.request, make, "digest", self.audience)


def _status_of(table: OwnTable) -> str:
    return f"{table.id}:{table.status}"
