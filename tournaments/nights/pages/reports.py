"""The history of a table's scores, and the reports in it that the score pad draws attention to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

from tournaments.nights.queries.sittings import ReportInfo, TableInfo


@dataclass(frozen=True)
class NamedReport(ReportInfo):
    """A report with the names by which its table knows the people in it."""

    author_name: str
    confirmer_name: str
    totals: list[tuple[str, int]]
    differing_rounds: list[tuple[int, list[int]]] = field(default_factory=list)
    """In a dispute, the number and the tricks of each round that the other report has differently."""
    only_objects: bool = False
    """In a dispute, this is true if the report's author gave no scores of their own."""

    @property
    def tricks(self) -> list[list[int]]:
        return [played["tricks_won"] for played in self.scorecard["rounds"]]


@dataclass(frozen=True)
class NotableReports:
    latest: NamedReport | None = None
    erased: NamedReport | None = None
    """The report before the latest, if it had more rounds."""
    overwritten: tuple[NamedReport, NamedReport] | None = None
    """This pair ends with the last report that changed another person's rounds.

    It begins with the report that was changed.
    """
    disputed: Sequence[NamedReport] = ()


def with_names(report: ReportInfo, table: TableInfo) -> NamedReport:
    seated = {each.player_id: each.shown_name for each in table.players}
    author, confirmer, scorecard = report.author, report.confirmed_by, report.scorecard
    totals = zip(table.names(report.entries), scorecard["totals"], strict=True)
    return NamedReport(
        **vars(report),
        author_name=seated.get(author.pk, author.name),
        confirmer_name=seated.get(confirmer.pk, confirmer.name) if confirmer else "",
        totals=list(totals) if scorecard["rounds"] or scorecard["finished"] else [],
    )


def notable_among(reports: Sequence[NamedReport]) -> NotableReports:
    """Return the reports that the score pad draws attention to. `reports` are one match's, oldest first."""
    if len(reports) < 2:
        return NotableReports(reports[0] if reports else None)
    before, latest = reports[-2:]
    overwritten = [
        (earlier, later)
        for earlier, later in pairwise(reports)
        if later.author != earlier.author and later.tricks[: len(earlier.tricks)] != earlier.tricks
    ]
    return NotableReports(
        latest=latest,
        erased=before if len(before.tricks) > len(latest.tricks) and not latest.disputed else None,
        overwritten=overwritten[-1] if overwritten else None,
        disputed=_compare(before, latest) if latest.disputed else (),
    )


def _compare(first: NamedReport, second: NamedReport) -> list[NamedReport]:
    same = (first.scorecard, first.entries) == (second.scorecard, second.entries)
    return [
        replace(first, differing_rounds=_differing_rounds(first, second)),
        replace(second, differing_rounds=_differing_rounds(second, first), only_objects=same),
    ]


def _differing_rounds(report: NamedReport, other: NamedReport) -> list[tuple[int, list[int]]]:
    rounds = enumerate(zip_longest(report.tricks, other.tricks), start=1)
    return [(number, own) for number, (own, theirs) in rounds if own and own != theirs]
