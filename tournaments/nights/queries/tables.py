"""The state of each of a night's tables and matches, worked out from reports and results."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from django.db.models import Prefetch, QuerySet

from games.play.models.match import Match
from games.rules.ruleset import Rules
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place, Table, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.nights.models.report import Report
from tournaments.seating.field import TABLE_SIZE
from tournaments.seating.matches import lineups, rounds_per_match


class Progress(StrEnum):
    """How far a match or a table has got. `missing` means abandoned online and waiting for the director."""

    DRAFT = "draft"
    WAITING = "waiting"
    PLAYING = "playing"
    UNCONFIRMED = "unconfirmed"
    MISSING = "missing"
    REPORTED = "reported"
    ABANDONED = "abandoned"


def rules_at(rules: Rules, table_size: int) -> Rules:
    """Return the rules for each match at a table of this size.

    Raise `SeatingError` if no rules fit that size.
    """
    rounds = rounds_per_match(table_size, rules.rounds)
    return rules if rounds == rules.rounds else replace(rules, rounds=rounds, partnership=False)


def tables_of(tournament: Tournament) -> QuerySet[Table]:
    return with_state(
        Table.objects.filter(sitting__tournament=tournament).order_by("sitting__number", "number")
    )


def with_state(tables: QuerySet[Table]) -> QuerySet[Table]:
    """Return the tables with everything that `TableState` reads loaded in advance."""
    return with_play(tables).prefetch_related(
        Prefetch("places", Place.objects.select_related("entry__player"))
    )


def with_play(tables: QuerySet[Table]) -> QuerySet[Table]:
    """Return the tables with their matches, results and reports loaded, but not who sits at them."""
    return tables.select_related("sitting").prefetch_related(
        Prefetch("table_matches", TableMatch.objects.select_related("match").order_by("match__created_at")),
        Prefetch("results", Result.objects.filter(current=True), to_attr="current_results"),
        "reports",
    )


@dataclass(frozen=True)
class MatchState:
    number: int
    positions: list[int]
    rules: Rules
    report: Report | None
    match: Match | None
    counted: bool

    @property
    def disputed(self) -> bool:
        return self.report is not None and self.report.disputed

    @property
    def progress(self) -> Progress:
        if self.counted:
            return Progress.REPORTED
        if self.disputed or (self.report and self.report.status == Report.Status.UNCONFIRMED):
            return Progress.UNCONFIRMED
        if self.match:
            return Progress.MISSING if self.match.status == Match.Status.ABANDONED else Progress.PLAYING
        return Progress.PLAYING if self.report and self.report.paper.rounds else Progress.WAITING


@dataclass
class TableState:
    tournament: Tournament
    table: Table

    @classmethod
    def load(cls, tournament: Tournament, table_id: int) -> "TableState | None":
        table = tables_of(tournament).filter(pk=table_id).first()
        return cls(tournament, table) if table else None

    def __str__(self) -> str:
        return f"table {self.table.number} of sitting {self.table.sitting.number}"

    @cached_property
    def entries(self) -> list[Entry]:
        """Return the entries at the table, leftwards from the first dealer."""
        return [place.entry for place in self.table.places.all()]

    @property
    def revision(self) -> int:
        return max((report.revision for report in self.table.reports.all()), default=0)

    @cached_property
    def matches(self) -> list[MatchState]:
        reports = {report.match_number: report for report in self.table.reports.all()}
        planned = dict(enumerate(lineups(range(len(self.entries))), start=1))
        if 1 in reports and len(reports[1].positions) > TABLE_SIZE:
            return [self.match(1, reports[1].positions)]
        seats = planned | {number: report.positions for number, report in reports.items()}
        return [self.match(number, list(positions)) for number, positions in sorted(seats.items())]

    def match(self, number: int, positions: list[int]) -> MatchState:
        """Return the state of one match.

        If `positions` names more than three players, the match stands for the whole table, under the night's
        own rules.
        """
        reports = [report for report in self.table.reports.all() if report.match_number == number]
        played = [each.match for each in self.table.table_matches.all() if each.number == number]
        results: list[Result] = self.table.current_results  # type: ignore[attr-defined]
        return MatchState(
            number,
            positions,
            rules_at(self.tournament.rules, TABLE_SIZE if len(positions) > TABLE_SIZE else len(self.entries)),
            reports[-1] if reports else None,
            played[-1] if played else None,
            counted=any(result.match_number == number for result in results),
        )

    @property
    def progress(self) -> Progress:
        found = {match.progress for match in self.matches}
        if self.table.sitting.published_at is None:
            return Progress.DRAFT
        if self.table.end_reason and found != {Progress.REPORTED}:
            return Progress.ABANDONED
        if len(found) == 1:
            return found.pop()
        return Progress.UNCONFIRMED if Progress.UNCONFIRMED in found else Progress.PLAYING

    @property
    def is_outstanding(self) -> bool:
        return self.progress not in (Progress.DRAFT, Progress.REPORTED, Progress.ABANDONED)

    @property
    def has_result(self) -> bool:
        return any(match.counted for match in self.matches)

    @property
    def has_finished_match(self) -> bool:
        """Return whether any match has finished, even if its scores are not yet confirmed."""
        return any(match.progress in (Progress.REPORTED, Progress.UNCONFIRMED) for match in self.matches)


def outstanding_tables(tournament: Tournament) -> list[TableState]:
    states = (TableState(tournament, table) for table in tables_of(tournament))
    return [state for state in states if state.is_outstanding]
