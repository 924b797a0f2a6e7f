"""A night's sittings, tables and reports, as one viewer may see them.

Each function takes the night as `get_tournament` gave it, which carries the viewer's rights.
The fields have the API's names.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from games.accounts.models import Player
from games.paper.scorecards import ScorecardDocument, scorecard_document
from games.play.queries.names import seat_name
from games.rules.paper import PaperMatch, work_out
from games.web.refusals import NotFoundError
from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Place, Sitting, Table
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.nights.models.report import Report
from tournaments.nights.models.swap import Swap
from tournaments.nights.queries.seatings import fingerprint, past_of, present, seatings
from tournaments.nights.queries.tables import MatchState, Progress, TableState, tables_of, with_play
from tournaments.seating.byes import byes_early_in_season
from tournaments.seating.field import Seating, meetings, repeated_pairs


@dataclass(frozen=True)
class SeatedPlayer:
    entry: int
    player_id: int
    player: str | None
    name: str
    number: int | None
    shown_name: str

    @property
    def name_without_number(self) -> str:
        return self.shown_name.removesuffix(f" ({self.number})")


@dataclass(frozen=True)
class MatchInfo:
    number: int
    status: Progress
    entries: list[int]
    rounds: int | None
    match: UUID | None
    totals: list[int]
    entered_by: int | None
    scorecard: ScorecardDocument | None
    disputed: bool


@dataclass(frozen=True)
class TableInfo:
    """This is a table as one viewer sees it.

    `state` is the stored table, for other queries. It holds the reasons that people typed, so never show it.
    """

    state: TableState
    id: int
    sitting: int
    number: int
    status: Progress
    end_reason: str
    revision: int
    players: list[SeatedPlayer]
    matches: list[MatchInfo]

    @property
    def rounds(self) -> int | None:
        return sum(match.rounds or 0 for match in self.matches) or None

    @property
    def disputed(self) -> bool:
        return any(match.disputed for match in self.matches)

    @cached_property
    def totals(self) -> dict[int, int | None]:
        """Return each entry's points over the table's matches, or None until one of the matches has begun."""
        totals: dict[int, int | None] = {each.entry: None for each in self.players}
        for match in self.matches:
            if match.status is not Progress.WAITING:
                for entry, points in zip(match.entries, match.totals, strict=False):
                    totals[entry] = (totals[entry] or 0) + points
        return totals

    def seats(self, player: Player | None) -> bool:
        return player is not None and any(each.player_id == player.pk for each in self.players)

    def names(self, entries: Iterable[int] | None = None) -> list[str]:
        """Return the shown names of these entries, or of everyone round the table."""
        by_entry = {each.entry: each.shown_name for each in self.players}
        return [by_entry[entry] for entry in entries or by_entry]


@dataclass(frozen=True)
class SwapInfo:
    first: SeatedPlayer
    second: SeatedPlayer
    reason: str
    author: Player
    created_at: datetime


@dataclass(frozen=True)
class Seats:
    """Who sits where in a sitting, which is all that the players' pages show of it."""

    number: int
    decides: str | None
    tables: list[TableInfo]
    byes: list[SeatedPlayer]

    @property
    def players(self) -> list[SeatedPlayer]:
        everyone = [*(each for table in self.tables for each in table.players), *self.byes]
        return sorted(everyone, key=lambda each: (each.name.casefold(), each.number or 0))


@dataclass(frozen=True)
class SittingInfo(Seats):
    published_at: datetime | None
    unseated: list[SeatedPlayer]
    early_byes: list[SeatedPlayer]
    repeats: list[tuple[int, ...]]
    fingerprint: str
    choices: dict[str, object]
    swaps: list[SwapInfo]

    @property
    def status(self) -> str:
        if self.published_at is None:
            return "draft"
        return "playing" if any(table.state.is_outstanding for table in self.tables) else "reported"


@dataclass(frozen=True)
class ReportInfo:
    revision: int
    match: int
    status: str
    entries: list[int]
    scorecard: ScorecardDocument
    author: Player
    reason: str
    confirmed_by: Player | None
    created_at: datetime
    disputed: bool
    current: bool


def visible_sittings(night: TournamentInfo) -> QuerySet[Sitting]:
    """Return the sittings that the viewer may see.

    Only directors see a draft, and nobody sees an arena's sittings.
    """
    sittings = night.model.sittings.all()
    if night.is_arena:
        return sittings.none()
    return sittings if night.directing else sittings.exclude(published_at=None)


def get_sitting(night: TournamentInfo, number: int | str) -> Sitting:
    sitting = visible_sittings(night).filter(number=number).first()
    if sitting is None:
        raise NotFoundError("No Sitting matches the given query.")
    return sitting


def list_tables(
    night: TournamentInfo, *, sitting: int | None = None, outstanding: bool = False
) -> list[TableState]:
    """Return the tables of one sitting or of all.

    With `outstanding`, return only the tables that have yet to report.
    """
    tables = _visible_tables(night).filter(sitting__number=sitting) if sitting else _visible_tables(night)
    states = [TableState(night.model, table) for table in tables]
    return [state for state in states if state.is_outstanding or not outstanding]


def get_table(night: TournamentInfo, id: int | str) -> TableState:
    table = _visible_tables(night).filter(pk=id).first()
    if table is None:
        raise NotFoundError("No Table matches the given query.")
    return TableState(night.model, table)


def reports_of(state: TableState) -> QuerySet[Report]:
    return state.table.reports.select_related("author", "confirmed_by")


def list_swaps(night: TournamentInfo, sittings: Sequence[Sitting]) -> defaultdict[int, list[SwapInfo]]:
    """Return the swaps made since each sitting was published, by the sitting's id."""
    found = Swap.objects.filter(sitting__in=sittings).select_related(
        "first__player", "second__player", "author"
    )
    swaps = defaultdict(list)
    for swap in found:
        first, second = _seated(night, swap.first), _seated(night, swap.second)
        reason = _reason(night, swap.reason)
        swaps[swap.sitting_id].append(SwapInfo(first, second, reason, swap.author, swap.created_at))
    return swaps


def describe_seats(night: TournamentInfo, sittings: Sequence[Sitting]) -> list[Seats]:
    tables, byes, seated = defaultdict(list), defaultdict(list), defaultdict(list)
    for place in Place.objects.filter(sitting__in=sittings).select_related("entry__player"):
        if place.table_id:
            seated[place.table_id].append(place.entry)
        else:
            byes[place.sitting_id].append(_seated(night, place.entry))
    for table in with_play(Table.objects.filter(sitting__in=sittings).order_by("number")):
        state = TableState(night.model, table)
        state.entries = seated[table.pk]  # This saves a second query for the places.
        tables[table.sitting_id].append(describe_table(night, state))
    return [Seats(each.number, each.decides or None, tables[each.pk], byes[each.pk]) for each in sittings]


def describe_sittings(night: TournamentInfo, sittings: Sequence[Sitting]) -> list[SittingInfo]:
    swaps, history = list_swaps(night, sittings), seatings(night.model)
    return [
        SittingInfo(
            **vars(seats),
            published_at=sitting.published_at,
            unseated=[] if sitting.published_at else _unseated(night, sitting),
            early_byes=[] if sitting.published_at else _early_byes(night, seats, history),
            repeats=_repeats(seats, history),
            fingerprint=fingerprint(history.get(sitting.number), sitting),
            choices=sitting.choices,
            swaps=swaps[sitting.pk],
        )
        for sitting, seats in zip(sittings, describe_seats(night, sittings), strict=True)
    ]


def describe_table(night: TournamentInfo, state: TableState) -> TableInfo:
    return TableInfo(
        state=state,
        id=state.table.pk,
        sitting=state.table.sitting.number,
        number=state.table.number,
        status=state.progress,
        end_reason=_reason(night, state.table.end_reason),
        revision=state.revision,
        players=[_seated(night, entry) for entry in state.entries],
        matches=[_describe_match(state, match) for match in state.matches],
    )


def describe_report(night: TournamentInfo, state: TableState, report: Report) -> ReportInfo:
    played = state.match(report.match_number, report.positions)
    return ReportInfo(
        revision=report.revision,
        match=report.match_number,
        status=report.status,
        entries=[state.entries[position].pk for position in played.positions],
        scorecard=_scorecard(report.paper, played),
        author=report.author,
        reason=_reason(night, report.reason),
        confirmed_by=report.confirmed_by,
        created_at=report.created_at,
        disputed=report.disputed,
        current=report == played.report,
    )


def _visible_tables(night: TournamentInfo) -> QuerySet[Table]:
    return tables_of(night.model).filter(sitting__in=visible_sittings(night))


def _describe_match(state: TableState, played: MatchState) -> MatchInfo:
    scorecard, totals = None, played.match.totals if played.match else [0, 0, 0]
    if state.tournament.kind == Tournament.Kind.PAPER:
        scorecard = _scorecard(played.report.paper if played.report else PaperMatch(), played)
        totals = scorecard["totals"]
    return MatchInfo(
        number=played.number,
        status=played.progress,
        entries=[state.entries[position].pk for position in played.positions],
        rounds=played.rules.rounds,
        match=played.match.pk if played.match else None,
        totals=totals,
        entered_by=played.report.author_id if played.report else None,
        scorecard=scorecard,
        disputed=played.disputed,
    )


def _scorecard(written: PaperMatch, played: MatchState) -> ScorecardDocument:
    return scorecard_document(written, work_out(written, played.rules, players=len(played.positions)))


def _unseated(night: TournamentInfo, draft: Sitting) -> list[SeatedPlayer]:
    entries = present(night.model).exclude(places__sitting=draft).select_related("player")
    return [_seated(night, entry) for entry in entries]


def _early_byes(night: TournamentInfo, draft: Seats, history: dict[int, Seating]) -> list[SeatedPlayer]:
    past = past_of(night.model) if draft.byes and not draft.decides else None
    if past is None:
        return []
    earlier = [seating for number, seating in history.items() if number < draft.number]
    early = byes_early_in_season(history[draft.number], earlier, past)
    return [each for each in draft.byes if each.entry in early]


def _repeats(seats: Seats, history: dict[int, Seating]) -> list[tuple[int, ...]]:
    met = meetings(seating for number, seating in history.items() if number < seats.number)
    seated = (tuple(each.entry for each in table.players) for table in seats.tables)
    return [pair for table in seated for pair in repeated_pairs(table, met)]


def _seated(night: TournamentInfo, entry: Entry) -> SeatedPlayer:
    player, names = entry.player, night.names
    shown_name = names.of(player)
    if player.kind == Player.Kind.HOUSE:
        shown_name = seat_name(player, accepted=True, has_people=night.kind != Tournament.Kind.ARENA)
    return SeatedPlayer(
        entry.pk, player.pk, player.handle, player.name, names.numbers.get(player.pk), shown_name
    )


def _reason(night: TournamentInfo, typed: str) -> str:
    """Return a reason that someone typed, unless the viewer is a stranger."""
    return typed if night.is_inside else ""
