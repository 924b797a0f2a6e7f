"""Brings a night's stored penalties into line with a results file.

Only the penalties of the tables and players that the file names are touched.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils import timezone

from games.accounts.models import Player
from tournaments.events.models.result import Penalty
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Known
from tournaments.spreadsheets.formats import Person, Problem, Results, SheetError
from tournaments.spreadsheets.formats.cells import tidy
from tournaments.spreadsheets.formats.results import PenaltyLine
from tournaments.spreadsheets.services.bulk import insert
from tournaments.spreadsheets.services.night import NightPlanner
from tournaments.spreadsheets.services.storing import batches, entry_id
from tournaments.spreadsheets.services.summary import Summary


class _Charge(NamedTuple):
    """The fields by which a penalty in the file is matched with a stored one.

    `who` is an entry's id, or a person who has yet to be entered.
    """

    who: Known | int
    sitting: int | None
    points: int
    reason: str


class _StoredPenalty(NamedTuple):
    id: int
    charge: _Charge
    name: str
    offence: int
    """An id shared by the two penalties of a revoke. Any other penalty has its own id here."""
    imported: bool

    def __str__(self) -> str:
        sitting = f" in sitting {self.charge.sitting}" if self.charge.sitting else ""
        reason = f' for "{self.charge.reason}"' if self.charge.reason else ""
        return f"{self.name}'s penalty of {self.charge.points:+}{sitting}{reason}"


class _FilePenalty(NamedTuple):
    charge: _Charge
    line: PenaltyLine


@dataclass
class LedgerPlanner:
    tournament: Tournament
    results: Results
    who: Mapping[Person, Known]
    night: NightPlanner
    reason: str
    summary: Summary
    added: list[_FilePenalty] = field(default_factory=list)
    cancelled: list[_StoredPenalty] = field(default_factory=list)

    def plan(self) -> None:
        live, struck_out = self._load()
        if "penalty" not in self.results.headings:
            self._warn_of_unmentioned(live)
            return
        given = [self._given(line, line.points) for line in self.results.penalties if line.points]
        matched, new, rest = _pair_off(given, live)
        scopes = self._scopes()
        surplus = [each for each in rest if each.charge[:2] in scopes]
        alike = self._entered_without_sitting(
            new, surplus, [each for each in rest if each.charge[:2] not in scopes]
        )
        if self.reason:
            self._replace([*surplus, *alike], live, matched, new)
        else:
            self._only_add(surplus, alike, scopes, self._without_cancelled(new, struck_out))
        for each in self.added:
            self._check(each)
        self.summary.penalties_added, self.summary.penalties_cancelled = len(self.added), len(self.cancelled)
        self._add_history(Counter(each.charge for each in (*struck_out, *rest)))

    def save(self, tournament: Tournament, *, by: Player) -> None:
        now, sitting_ids = timezone.now(), dict(tournament.sittings.values_list("number", "pk"))
        for batch in batches([each.id for each in self.cancelled]):
            Penalty.objects.filter(pk__in=batch).update(
                cancelled_at=now, cancelled_by=by, cancel_reason=self.reason
            )
        rows = (
            (
                *(entry_id(charge.who), sitting_ids.get(charge.sitting or 0), charge.points, charge.reason),
                *((None, None, "") if line.points else (now, by.pk, line.cancel_reason)),
            )
            for charge, line in sorted(self.added, key=lambda each: each.line.row)
        )
        names = (
            "entry_id",
            "sitting_id",
            "points",
            "reason",
            "cancelled_at",
            "cancelled_by_id",
            "cancel_reason",
        )
        insert(Penalty, names, rows, author=by, imported=True)

    def _load(self) -> tuple[list[_StoredPenalty], list[_StoredPenalty]]:
        live: list[_StoredPenalty] = []
        struck_out: list[_StoredPenalty] = []
        rows = Penalty.objects.filter(entry__tournament=self.tournament).values_list(
            *("pk", "entry", "sitting__number", "points", "reason"),
            *("entry__player__name", "offence", "imported", "cancelled_at"),
        )
        for pk, entry, sitting, points, reason, name, offence, imported, cancelled_at in rows:
            held = _StoredPenalty(
                pk, _Charge(entry, sitting, points, tidy(reason)), name, offence or pk, imported
            )
            (struck_out if cancelled_at else live).append(held)
        return live, struck_out

    def _given(self, line: PenaltyLine, points: int) -> _FilePenalty:
        sitting = line.sitting if line.sitting in self.night.published else None
        return _FilePenalty(_Charge(_key(self.who[line.person]), sitting, points, line.reason), line)

    def _scopes(self) -> dict[tuple[Known | int, int | None], Hashable]:
        """Return the (player, sitting) pairs whose penalties the file covers.

        Pairs at the same table map to the same value, so that a table's penalties can be compared together.
        """
        scopes: dict[tuple[Known | int, int | None], Hashable] = {}
        for line in self.results.penalties:
            if line.points or line.sitting in self.night.published:
                place = self._given(line, 0).charge[:2]
                scopes[place] = place
        for bye in self.results.byes:
            place = (_key(self.who[bye.person]), bye.sitting)
            scopes[place] = place
        return scopes | {
            (_key(each), table.sitting): table for table in self.night.named_tables for each in table.seats
        }

    def _entered_without_sitting(
        self, new: list[_FilePenalty], surplus: list[_StoredPenalty], others: list[_StoredPenalty]
    ) -> list[_StoredPenalty]:
        """Return the stored penalties with no sitting that look like new ones in the file.

        A director may have entered the same penalty at the desk without giving its sitting.
        """
        untied: defaultdict[Known | int, list[_StoredPenalty]] = defaultdict(list)
        for each in others:
            if each.charge.sitting is None:
                untied[each.charge.who].append(each)
        replacing, alike = Counter(each.charge[:2] for each in surplus), []
        for charge, line in new:
            replacing[charge[:2]] -= 1
            if replacing[charge[:2]] >= 0 or not (theirs := untied.get(charge.who)):
                continue
            if same := next((each for each in theirs if _is_alike(each.charge, charge)), None):
                theirs.remove(same)
                alike.append(same)
            else:
                self._warn(
                    "penalty_kept",
                    f"{theirs[0]} stays beside this one. Cancel it if they are the same.",
                    line.row,
                )
        return alike

    def _replace(
        self,
        surplus: list[_StoredPenalty],
        live: list[_StoredPenalty],
        matched: dict[int, _FilePenalty],
        new: list[_FilePenalty],
    ) -> None:
        """Plan to cancel the surplus penalties and add the new ones.

        A revoke's two penalties are cancelled together, so one that the file still gives is added again.
        """
        offences = {each.offence for each in surplus}
        self.cancelled = [each for each in live if each.offence in offences]
        self.added = [*new, *(matched[each.id] for each in self.cancelled if each.id in matched)]
        for each in self.cancelled:
            if each.id not in matched:
                self._warn("penalty_replaced", f"{each} is cancelled, since the file does not give it.")

    def _only_add(
        self,
        surplus: list[_StoredPenalty],
        alike: list[_StoredPenalty],
        scopes: dict[tuple[Known | int, int | None], Hashable],
        new: list[_FilePenalty],
    ) -> None:
        """Plan to add the new penalties, and refuse a file that would need one cancelled.

        This is the path when the import gives no reason, since cancelling needs one.
        """
        rows = {scopes[each.charge[:2]]: each.line.row for each in new}
        first_rows = {each.charge.who: each.line.row for each in reversed(new)}
        differing = [(each, first_rows[each.charge.who]) for each in alike if each.charge.who in first_rows]
        for each in surplus:
            if (row := rows.get(scopes[each.charge[:2]], 0)) or each.imported:
                differing.append((each, row))
            else:
                self._warn(
                    "penalty_kept", f"{each} is not in the file, and stays. A `reason` would cancel it."
                )
        if differing:
            cause = "{} is in already, and the file differs. To replace it, import with a `reason`."
            heading = self.results.headings["penalty"]
            raise SheetError(
                Problem("penalty_differs", cause.format(each), row or None, heading if row else None)
                for each, row in differing
            )
        self.added = new

    def _without_cancelled(
        self, new: list[_FilePenalty], struck_out: list[_StoredPenalty]
    ) -> list[_FilePenalty]:
        """Return `new` without the penalties that a director cancelled, which a reimport must not revive."""
        matched, still_new, _ = _pair_off(new, struck_out)
        for each in matched.values():
            cause = "This penalty was cancelled, and stays so. A `reason` would bring it back."
            self._warn("penalty_cancelled", cause, each.line.row)
        return still_new

    def _add_history(self, present: Counter[_Charge]) -> None:
        """Plan to add the file's cancelled penalties that are not stored yet, as cancelled ones."""
        for line in self.results.penalties:
            if line.cancelled_points and not line.points:
                given = self._given(line, line.cancelled_points)
                present[given.charge] -= 1
                if present[given.charge] < 0:
                    self.added.append(given)
                    self.summary.penalties_cancelled += 1

    def _warn_of_unmentioned(self, live: list[_StoredPenalty]) -> None:
        corrected = {each.table for each in self.night.matches if each.table.stored}
        places = {(_key(each), table.sitting) for table in corrected for each in table.seats}
        for each in live:
            if each.charge[:2] in places:
                self._warn("penalty_kept", f"{each} stays, since the file has no column for penalties.")

    def _check(self, given: _FilePenalty) -> None:
        line = given.line
        if line.sitting and not given.charge.sitting:
            cause = f"There is no sitting {line.sitting}, so this penalty bears only on the total."
            self._warn("unknown_sitting", cause, line.row)

    def _warn(self, code: str, cause: str, row: int | None = None) -> None:
        self.summary.warnings.append(Problem(code, cause, row))


def _key(known: Known | int) -> Known | int:
    return known.entry.pk if isinstance(known, Known) and known.entry else known


def _is_alike(one: _Charge, other: _Charge) -> bool:
    return one.points == other.points or bool(one.reason and one.reason.casefold() == other.reason.casefold())


def _pair_off(
    given: list[_FilePenalty], held: list[_StoredPenalty]
) -> tuple[dict[int, _FilePenalty], list[_FilePenalty], list[_StoredPenalty]]:
    """Match the file's penalties with stored ones.

    Return the matched lines by stored id, the file's unmatched lines, and the unmatched stored penalties.
    """
    waiting: defaultdict[_Charge, list[int]] = defaultdict(list)
    for each in held:
        waiting[each.charge].append(each.id)
    matched: dict[int, _FilePenalty] = {}
    for needs_sitting in (True, False):
        unmatched = []
        for line in given:
            if ids := waiting.get(line.charge if needs_sitting else line.charge._replace(sitting=None)):
                matched[ids.pop()] = line
            else:
                unmatched.append(line)
        given = unmatched
    return matched, given, [each for each in held if each.id not in matched]
