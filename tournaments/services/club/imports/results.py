"""A results file fills in the tables that are seated, and seats those that are not."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from games.accounts.models import Player
from games.refusals import ConflictError
from games.rules.paper import Outcome, work_out
from tournaments.limits import MOST_CLUB_SITTINGS
from tournaments.models import Entry, Penalty, Place, Result, Sitting, Tournament
from tournaments.people import Directory
from tournaments.seating.field import TABLE_SIZE
from tournaments.services.club import desk, sittings
from tournaments.services.club.imports.entering import enter_mentioned
from tournaments.services.club.imports.matching import Matcher, Mention
from tournaments.services.club.imports.summary import Options, Summary, check_may_import, importing
from tournaments.services.results import paper_scores
from tournaments.sheets import Problem, Results, SheetError, read_results
from tournaments.sheets.assembly import SheetMatch, assemble
from tournaments.sheets.problems import refusal
from tournaments.sheets.results import ByeLine, PenaltyLine
from tournaments.tables import MatchState, Progress, TableState, rules_at, tables_of


def import_results(tournament: Tournament, data: bytes, options: Options, *, by: Player) -> Summary:
    """Raises `SheetError` with all that is wrong in the file."""
    check_may_import(tournament, by=by)
    if tournament.kind != Tournament.Kind.PAPER:
        raise ConflictError("Results can be loaded only into a paper tournament.", code="not_paper")
    results = read_results(data, worksheet=options.worksheet)
    mentions = [Mention(line.row, line.person, line.place.sitting) for line in results.scores]
    others: list[ByeLine | PenaltyLine] = [*results.byes, *results.penalties]
    mentions += [Mention(line.row, line.person, line.sitting) for line in others]
    summary = Summary(options.dry_run, results.warnings)
    with importing(tournament, summary) as tournament:
        matcher = Matcher(Directory(tournament), results.headings, prefer_entrants=True)
        entries = enter_mentioned(tournament, mentions, matcher, options, summary)
        _Loader(tournament, results, entries, options.reason, summary, by).load()
    return summary


@dataclass
class _Loader:
    tournament: Tournament
    results: Results
    entries: dict[int, Entry]
    reason: str
    summary: Summary
    by: Player
    problems: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.sittings = {sitting.number: sitting for sitting in self.tournament.sittings.all()}
        places = Place.objects.filter(sitting__tournament=self.tournament)
        rows = places.values_list("sitting__number", "entry", "table__number")
        self.table_of: dict[tuple[int, int], int | None] = {
            (sitting, entry): table for sitting, entry, table in rows
        }

    def load(self) -> None:
        sizes = Counter((sitting, table) for (sitting, _), table in self.table_of.items() if table)
        matches = assemble(self.results, self.entries, sizes, partial(rules_at, self.tournament.rules))
        tables = {place: list(group) for place, group in groupby(matches, lambda match: match.place[:2])}
        self._seat(tables)
        self._add_byes()
        self._stop_on_problems()
        for table in tables_of(self.tournament):
            self._score(
                TableState(self.tournament, table), tables.get((table.sitting.number, table.number), [])
            )
        self._stop_on_problems()
        self._add_penalties()

    def _stop_on_problems(self) -> None:
        if self.problems:
            raise SheetError(self.problems)

    def _complain(self, row: int, column: str, code: str, cause: str) -> None:
        self.problems.append(Problem(code, cause, row, self.results.headings.get(column, column)))

    def _sitting(self, number: int, row: int) -> Sitting:
        if number > MOST_CLUB_SITTINGS:
            cause = f"An event has at most {MOST_CLUB_SITTINGS} sittings. Load each night into its own."
            raise refusal("too_many_sittings", cause, row, self.results.headings["sitting"])
        if number not in self.sittings:
            if draft := next((each for each in self.sittings.values() if not each.published_at), None):
                raise refusal(
                    "not_published", f"Publish or discard the draft of sitting {draft.number} first.", row
                )
            self.sittings[number] = Sitting.objects.create(tournament=self.tournament, number=number)
            sittings.mark_published(self.tournament, self.sittings[number])
            self.summary.sittings_added += 1
        if not self.sittings[number].published_at:
            raise refusal("not_published", f"Sitting {number} is a draft. Publish or discard it first.", row)
        return self.sittings[number]

    def _seat(self, tables: dict[tuple[int, int], list[SheetMatch[Entry]]]) -> None:
        seated = {(sitting, table) for (sitting, _), table in self.table_of.items()}
        rows = {(line.place[:2], self.entries[line.row]): line.row for line in reversed(self.results.scores)}
        for (sitting, table), matches in tables.items():
            held = self._sitting(sitting, matches[0].row)
            entries = list(dict.fromkeys(entry for match in matches for entry in match.seats))
            is_new = (sitting, table) not in seated
            placed = [
                self._place(entry, sitting, table, rows[(sitting, table), entry], is_new) for entry in entries
            ]
            if is_new and all(placed):
                desk.check_unfinished(self.tournament)
                sittings.seat(held, {table: [entry.pk for entry in entries]})
                Entry.objects.filter(pk__in=[entry.pk for entry in entries]).update(checked_in=True)
                self.summary.tables_added += 1

    def _place(self, entry: Entry, sitting: int, table: int | None, row: int, has_room: bool) -> bool:
        """Whether the entry may be at that table, or with no table, may have a bye."""
        if has_room:
            self.table_of.setdefault((sitting, entry.pk), table)
        at = self.table_of.get((sitting, entry.pk), 0)
        if at != table:
            where = "has a bye" if at is None else f"is at table {at}" if at else "is not seated"
            cause = f"{entry.player.name} {where} in sitting {sitting}. Correct the row, or the seating."
            self._complain(row, "name", "seated_elsewhere", cause)
        return at == table

    def _add_byes(self) -> None:
        for line in self.results.byes:
            entry, sitting = self.entries[line.row], self._sitting(line.sitting, line.row)
            is_new = (line.sitting, entry.pk) not in self.table_of
            if self._place(entry, line.sitting, None, line.row, has_room=True) and is_new:
                desk.check_unfinished(self.tournament)
                sittings.seat(sitting, {}, [entry.pk])
                Result.objects.create(entry=entry, sitting=sitting, author=self.by)
                Entry.objects.filter(pk=entry.pk).update(checked_in=True)
                self.summary.byes_added += 1

    def _score(self, state: TableState, matches: list[SheetMatch[Entry]]) -> None:
        revision = state.revision
        for match in matches:
            played = state.match(match.place.match, [state.entries.index(entry) for entry in match.seats])
            if played.counted and _says_the_same(state, played, match):
                self.summary.matches_unchanged += 1
            elif cause := self._objection(state, played, len(matches)):
                self._complain(match.row, "table", "result_differs", f"{cause} ({match.place})")
            else:
                revision += 1
                paper_scores.store(
                    state, played, match.paper, revision, self.reason, trusted=True, by=self.by
                )
                self.summary.matches_corrected += played.counted
                self.summary.matches_added += not played.counted

    def _objection(self, state: TableState, played: MatchState, in_file: int) -> str | None:
        others = [each for each in state.matches if each.number != played.number]
        begun = [each for each in others if each.progress is not Progress.WAITING]
        whole_table = len(played.positions) > TABLE_SIZE
        if (whole_table and (begun or in_file > 1 or played.number > 1)) or any(
            len(each.positions) > TABLE_SIZE for each in begun
        ):
            return "Totals for a whole table go in as match 1, and cannot stand beside its other matches."
        if played.progress is not Progress.WAITING and not self.reason:
            return "Different scores are in already. To replace them, import with a `reason`."
        return None

    def _add_penalties(self) -> None:
        # Cancelled lines count as present, or loading the file again would bring them back.
        ledger = Penalty.objects.filter(entry__tournament=self.tournament)
        present: Counter[tuple[int, int | None, int, str]] = Counter(
            ledger.values_list("entry", "sitting__number", "points", "reason")
        )
        published = {number: sitting for number, sitting in self.sittings.items() if sitting.published_at}
        written = {(line.sitting, line.points, line.reason) for line in self.results.penalties}
        for line in self.results.penalties:
            entry, sitting = self.entries[line.row], published.get(line.sitting or 0)
            present[key := (entry.pk, line.sitting if sitting else None, line.points, line.reason)] -= 1
            if not line.points or present[key] >= 0:
                continue
            Penalty.objects.create(
                entry=entry, sitting=sitting, points=line.points, reason=line.reason, author=self.by
            )
            self.summary.penalties_added += 1
            if line.sitting and not sitting:
                cause = f"There is no sitting {line.sitting}, so this penalty bears only on the total."
                self.summary.warnings.append(Problem("unknown_sitting", cause, line.row))
            makes_amends = (line.sitting, -line.points, line.reason) in written  # As a revoke does.
            if line.points * self.tournament.rules.sign > 0 and not makes_amends:
                cause = f"A penalty of {line.points:+} improves the total of {entry.player.name}."
                self.summary.warnings.append(Problem("penalty_helps", cause, line.row))


def _says_the_same(state: TableState, played: MatchState, match: SheetMatch[Entry]) -> bool:
    """Totals agree with the rounds that add up to them, and the order of the seats is no difference."""
    assert played.report is not None
    stored, seats = played.report.paper, [state.entries[position] for position in played.report.positions]
    if set(seats) != set(match.seats):
        return False
    outcome = work_out(stored, played.rules, players=len(seats))
    if match.paper.totals is not None:
        return dict(zip(seats, outcome.totals, strict=True)) == dict(
            zip(match.seats, match.outcome.totals, strict=True)
        )
    return _by_entry(seats, outcome) == _by_entry(match.seats, match.outcome)


def _by_entry(seats: list[Entry], outcome: Outcome) -> dict[Entry, list[tuple[int, int, int]]]:
    rounds: defaultdict[Entry, list[tuple[int, int, int]]] = defaultdict(list)
    for result in outcome.card.results:
        for seat, entry in enumerate(seats):
            rounds[entry].append((result.targets[seat], result.tricks_won[seat], result.scores[seat]))
    return rounds
