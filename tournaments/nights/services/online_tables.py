"""The matches of a club's online tables. The workers turn finished ones into results."""

from collections.abc import Sequence

from django.db import transaction

from bots.driving.services.matches import queue_matches
from bots.workshop.services.bots import house_player
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import abandon
from games.play.services.seats import hand_over, set_away
from games.web.refusals import ConflictError, InvalidError
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Table, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import match_terms
from tournaments.nights.queries.tables import TableState
from tournaments.nights.services import guards
from tournaments.seating.field import TABLE_SIZE

FILLER = "house-heuristic"


def deal(tournament: Tournament, tables: Sequence[Table]) -> None:
    """Start a match at each table. A house bot takes any empty seat, and its score counts for nobody."""
    if tournament.status == Tournament.Status.PAUSED:
        raise ConflictError(f"{tournament} is paused. Resume it first.", code="paused")
    fillers = [house_player(FILLER)] * TABLE_SIZE
    lineups = [
        [*(place.entry.player for place in table.places.all()), *fillers][:TABLE_SIZE] for table in tables
    ]
    matches = queue_matches(match_terms(tournament), lineups)
    TableMatch.objects.bulk_create(
        TableMatch(match=match, tournament=tournament, table=table)
        for match, table in zip(matches, tables, strict=True)
    )


@transaction.atomic
def mark_no_show(tournament: Tournament, table_id: int, entry_id: int, *, by: Player) -> None:
    """Have the stand-in play for an absent player, who may still join, so that the others get their game."""
    state = guards.published_table(guards.lock_unfinished(tournament, by=by), table_id)
    match = state.matches[0].match
    if match is None or match.kind == Match.Kind.PAPER:
        raise ConflictError(
            "At a real table, substitute the player or abandon the table.", code="paper_match"
        )
    seated = [entry.pk for entry in state.entries]
    if entry_id not in seated:
        raise InvalidError(f"Entry {entry_id} is not at this table.", code="not_seated", attr="entry")
    set_away(match, seated.index(entry_id), away=True)


def substitute(state: TableState, outgoing: Entry, incoming: Entry) -> None:
    """Let a substitute play on in another player's seat.

    A bot plays only whole matches, so with a bot the match starts again.
    """
    match = state.matches[0].match
    if match and not match.has_ended and outgoing.player.is_human and incoming.player.is_human:
        hand_over(match, state.entries.index(outgoing), incoming.player)
    else:
        stop(state, "A player was substituted.")
        deal(state.tournament, [guards.published_table(state.tournament, state.table.pk).table])


def stop(state: TableState, reason: str) -> Match:
    """Call off the table's match, unless it has a result."""
    played = state.matches[0]
    match = played.match and abandon(played.match, reason)
    if match is None or played.counted or match.status == Match.Status.FINISHED:
        raise ConflictError("This table has finished, and its result stands.", code="results_in")
    return match


def count_rounds_played(state: TableState, match: Match, reason: str, *, by: Player) -> None:
    rounds = match.rounds.filter(scores__isnull=False).count()
    if not rounds:
        raise ConflictError("No round was finished. Replay the table or void it.", code="nothing_played")
    Result.objects.bulk_create(
        Result(
            entry=entry,
            sitting=state.table.sitting,
            table=state.table,
            match=match,
            seat=seat,
            points=match.totals[seat],
            rounds=rounds,
            author=by,
            reason=reason,
        )
        for seat, entry in enumerate(state.entries)
    )
