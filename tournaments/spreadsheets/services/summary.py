"""What an import is asked to do, and what it did."""

from dataclasses import dataclass, field

from games.accounts.models import Player
from games.accounts.services import limits
from tournaments.events.access import check_directs
from tournaments.events.models.tournament import Tournament
from tournaments.spreadsheets.formats import Choices, Problem, Reading


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    accept_new_names: bool = False
    worksheet: str | None = None
    reason: str = ""
    choices: Choices = field(default_factory=Choices)
    remember: bool = False
    """Whether to use the club's earlier choices for the same headings, and keep these for next time."""


@dataclass
class PersonLine:
    row: int
    name: str
    number: int | None
    new: bool
    entered: bool = False
    email_changed: bool = False
    updated: bool = False
    renamed_from: str | None = None
    email: str = ""
    reference: str = ""


@dataclass
class Summary:
    dry_run: bool
    warnings: list[Problem]
    people: list[PersonLine] = field(default_factory=list)
    sittings_added: int = 0
    tables_added: int = 0
    matches_added: int = 0
    matches_corrected: int = 0
    matches_unchanged: int = 0
    byes_added: int = 0
    penalties_added: int = 0
    penalties_cancelled: int = 0
    reading: Reading = field(default_factory=Reading)
    withdrawals_added: int = 0
    finals_added: int = 0

    @property
    def changed(self) -> bool:
        people = any(line.new or line.entered or line.updated for line in self.people)
        penalties = self.penalties_added or self.penalties_cancelled
        marks = self.withdrawals_added or self.finals_added
        return any((people, self.matches_added, self.matches_corrected, self.byes_added, penalties, marks))


def check_may_import(tournament: Tournament, *, by: Player) -> None:
    """Check that the caller directs the night, and count one import against their limit.

    Call it before reading the file. Reading is the costly part, so a refused file must count too.
    """
    check_directs(tournament, by=by)
    limits.spend("imports", by)
