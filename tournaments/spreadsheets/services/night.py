"""Plans the sittings, tables, byes and scores that a results file adds or replaces. It only reads."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from games.rules.paper import Outcome, PaperMatch, work_out
from games.rules.ruleset import Rules
from tournaments.events.limits import MOST_CLUB_SITTINGS
from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Known
from tournaments.nights.models.report import Report
from tournaments.nights.queries.tables import rules_at
from tournaments.nights.services import guards
from tournaments.seating.field import TABLE_SIZE
from tournaments.spreadsheets.formats import Person, Problem, Results, SheetError
from tournaments.spreadsheets.formats.assembly import SheetMatch, assemble
from tournaments.spreadsheets.formats.problems import refusal
from tournaments.spreadsheets.services.summary import Summary


class _Stored(NamedTuple):
    """The latest stored report of one match."""

    positions: list[int]
    written: dict[str, Any]
    status: str

    @property
    def counted(self) -> bool:
        return self.status == Report.Status.COUNTED

    @property
    def is_begun(self) -> bool:
        return self.status != Report.Status.UNFINISHED or bool(self.written.get("rounds"))


# Someone at a table whom the file does not name is known only by their entry's id.
_Seated = Known | int


@dataclass(eq=False)
class PlannedTable:
    sitting: int
    number: int
    seats: list[_Seated] = field(default_factory=list)
    id: int | None = None
    revision: int = 0
    stored: dict[int, _Stored] = field(default_factory=dict)


class PlannedMatch(NamedTuple):
    table: PlannedTable
    match: SheetMatch[Known]
    entrants: list[Known]
    """The match's players by seat, leaving out any house bot."""
    rules: Rules
    revision: int


@dataclass
class NightPlanner:
    tournament: Tournament
    results: Results
    who: Mapping[Person, Known]
    filler: Known
    reason: str
    summary: Summary
    new_sittings: list[int] = field(default_factory=list)
    new_tables: list[PlannedTable] = field(default_factory=list)
    new_byes: list[tuple[int, Known]] = field(default_factory=list)
    matches: list[PlannedMatch] = field(default_factory=list)
    named_tables: list[PlannedTable] = field(default_factory=list)
    published: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._problems: list[Problem] = []
        self._drafts: set[int] = set()
        self._tables: dict[tuple[int, int], PlannedTable] = {}
        self._table_of: dict[tuple[int, _Seated], int | None] = {}

    def plan(self) -> None:
        self._load()
        sizes = {place: max(len(table.seats), TABLE_SIZE) for place, table in self._tables.items()}
        results = replace(self.results, warnings=self.summary.warnings)
        matches = assemble(results, self.who, sizes, partial(rules_at, self.tournament.rules))
        by_table = {place: list(group) for place, group in groupby(matches, lambda match: match.place[:2])}
        for (sitting, number), group in by_table.items():
            self._seat(sitting, number, group)
        self._add_byes()
        self._stop_on_problems()
        if self.new_tables or self.new_byes:
            guards.check_unfinished(self.tournament)
        for place, group in by_table.items():
            self.named_tables.append(self._tables[place])
            self._score(self._tables[place], group)
        self._stop_on_problems()
        self.summary.sittings_added, self.summary.tables_added = len(self.new_sittings), len(self.new_tables)
        self.summary.byes_added = len(self.new_byes)

    def _load(self) -> None:
        for number, published_at in self.tournament.sittings.values_list("number", "published_at"):
            (self.published if published_at else self._drafts).add(number)
        named = {line.place.sitting for line in self.results.scores} | {
            line.sitting for line in self.results.byes
        }
        by_entry = {known.entry.pk: known for known in self.who.values() if known.entry}
        places = Place.objects.filter(sitting__tournament=self.tournament, sitting__number__in=named)
        for sitting, table_id, number, entry in places.values_list(
            "sitting__number", "table", "table__number", "entry"
        ):
            self._table_of[sitting, by_entry.get(entry, entry)] = number
            if table_id:
                table = self._tables.setdefault((sitting, number), PlannedTable(sitting, number, id=table_id))
                table.seats.append(by_entry.get(entry, entry))
        by_id = {table.id: table for table in self._tables.values()}
        reports = Report.objects.filter(
            table__sitting__tournament=self.tournament, table__sitting__number__in=named
        )
        columns = ("table", "revision", "match_number", "positions", "written", "status")
        for table_id, revision, match, *stored in reports.values_list(*columns):
            if table_id in by_id:  # If not, the table was seated a moment ago, and `run` will plan again.
                by_id[table_id].revision, by_id[table_id].stored[match] = revision, _Stored(*stored)

    def _stop_on_problems(self) -> None:
        if self._problems:
            raise SheetError(self._problems)

    def _complain(self, row: int, column: str, code: str, cause: str) -> None:
        self._problems.append(Problem(code, cause, row, self.results.headings.get(column, column)))

    def _hold_sitting(self, number: int, row: int) -> None:
        if number in self.published:
            return
        if number > MOST_CLUB_SITTINGS:
            cause = f"An event has at most {MOST_CLUB_SITTINGS} sittings. Load each night into its own."
            raise refusal("too_many_sittings", cause, row, self.results.headings["sitting"])
        if number in self._drafts:
            raise refusal("not_published", f"Sitting {number} is a draft. Publish or discard it first.", row)
        if self._drafts:
            raise refusal(
                "not_published", f"Publish or discard the draft of sitting {min(self._drafts)} first.", row
            )
        self.published.add(number)
        self.new_sittings.append(number)

    def _seat(self, sitting: int, number: int, matches: list[SheetMatch[Known]]) -> None:
        self._hold_sitting(sitting, matches[0].row)
        players = list(dict.fromkeys(known for match in matches for known in match.seats))
        if self.filler in players:
            if len(players) > TABLE_SIZE or any(match.seats[-1] is not self.filler for match in matches):
                cause = f"A house bot can fill only the last seat at a table of three. ({matches[0].place})"
                self._complain(matches[0].row, "name", "impossible_result", cause)
            players.remove(self.filler)
        if is_new := (sitting, number) not in self._tables:
            self._tables[sitting, number] = PlannedTable(sitting, number, [*players])
            self.new_tables.append(self._tables[sitting, number])
        elif len(self._tables[sitting, number].seats) > len(players) < TABLE_SIZE:
            cause = f"No house bot filled a seat at this table. ({matches[0].place})"
            self._complain(matches[0].row, "name", "seated_elsewhere", cause)
        for known in players:
            if objection := self._place(known, sitting, number, has_room=is_new):
                row = next(match.rows[match.seats.index(known)] for match in matches if known in match.seats)
                self._complain(row, "name", "seated_elsewhere", objection)

    def _place(self, known: Known, sitting: int, table: int | None, *, has_room: bool) -> str | None:
        """Put a player at a table, or give them a bye if `table` is None. Return why not, if that fails."""
        if has_room:
            self._table_of.setdefault((sitting, known), table)
        at = self._table_of.get((sitting, known), 0)
        if at == table:
            return None
        where = "has a bye" if at is None else f"is at table {at}" if at else "is not seated"
        return f"{known.player.name} {where} in sitting {sitting}. Correct the row, or the seating."

    def _add_byes(self) -> None:
        for line in self.results.byes:
            known = self.who[line.person]
            self._hold_sitting(line.sitting, line.row)
            if (line.sitting, known) not in self._table_of:
                self.new_byes.append((line.sitting, known))
            if cause := self._place(known, line.sitting, None, has_room=True):
                self._complain(line.row, "name", "seated_elsewhere", cause)

    def _score(self, table: PlannedTable, matches: list[SheetMatch[Known]]) -> None:
        revision, in_file = table.revision, {match.place.match for match in matches}
        for match in matches:
            stored = table.stored.get(match.place.match)
            if stored and stored.counted and self._says_the_same(table, stored, match):
                self.summary.matches_unchanged += 1
            elif cause := self._objection(table, match, in_file):
                self._complain(match.row, "table", "result_differs", f"{cause} ({match.place})")
            else:
                revision += 1
                entrants = [known for known in match.seats if known is not self.filler]
                self.matches.append(PlannedMatch(table, match, entrants, match.outcome.card.rules, revision))
                is_correction = bool(stored and stored.counted)
                self.summary.matches_corrected += is_correction
                self.summary.matches_added += not is_correction
        if revision > table.revision:
            self._mind_other_matches(table, matches[0], in_file)

    def _objection(self, table: PlannedTable, match: SheetMatch[Known], in_file: set[int]) -> str | None:
        number = match.place.match
        begun = [each for other, each in table.stored.items() if other != number and each.is_begun]
        is_whole_table = len(match.seats) > TABLE_SIZE
        if (is_whole_table and (begun or in_file != {1})) or any(
            len(each.positions) > TABLE_SIZE for each in begun
        ):
            return "Totals for a whole table go in as match 1, and cannot stand beside its other matches."
        if number in table.stored and table.stored[number].is_begun and not self.reason:
            return "Different scores are in already. To replace them, import with a `reason`."
        return None

    def _mind_other_matches(self, table: PlannedTable, match: SheetMatch[Known], in_file: set[int]) -> None:
        """Warn or refuse if the table has counted matches that the file lacks.

        A correction that renumbered a table's matches would otherwise count them twice.
        """
        others = sorted(
            number for number, each in table.stored.items() if each.counted and number not in in_file
        )
        planned = len(table.seats) if len(table.seats) > TABLE_SIZE else 1
        if not others or (max(*others, *in_file) <= planned and not self.reason):
            return
        has = (
            f"Sitting {table.sitting}, table {table.number} also has match {others[0]}, which this file lacks"
        )
        if self.reason and max(*others, *in_file) > planned:
            cause = f"{has}. Give all of the table's matches, or clear that one at the desk."
            self._complain(match.row, "table", "result_differs", cause)
        else:
            self.summary.warnings.append(Problem("match_kept", f"{has}. It stays.", match.row))

    def _says_the_same(self, table: PlannedTable, stored: _Stored, match: SheetMatch[Known]) -> bool:
        """Return whether the file's match has the same scores as the stored one, in any order of seats.

        Totals in the file match stored rounds that add up to them.
        """
        seats = [table.seats[position] for position in stored.positions]
        seats += [self.filler] * (TABLE_SIZE - len(seats))
        if set(seats) != set(match.seats):
            return False
        outcome = work_out(PaperMatch.restore(stored.written), match.outcome.card.rules, players=len(seats))
        if match.paper.totals is not None:
            theirs = dict(zip(match.seats, match.outcome.totals, strict=True))
            return dict(zip(seats, outcome.totals, strict=True)) == theirs
        return _rounds_of(seats, outcome) == _rounds_of([*match.seats], match.outcome)


def _rounds_of(seats: list[_Seated], outcome: Outcome) -> dict[_Seated, list[tuple[int, int, int]]]:
    rounds: defaultdict[_Seated, list[tuple[int, int, int]]] = defaultdict(list)
    for result in outcome.card.results:
        for seat, known in enumerate(seats):
            rounds[known].append((result.targets[seat], result.tricks_won[seat], result.scores[seat]))
    return rounds
