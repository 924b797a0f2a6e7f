from tournaments.models.club import Club, FormerMember, Member
from tournaments.models.entry import Entry
from tournaments.models.event import Visibility
from tournaments.models.extension import Extension
from tournaments.models.import_choices import ImportChoices
from tournaments.models.joining import JoiningLink
from tournaments.models.ladder import LadderFit
from tournaments.models.report import Report
from tournaments.models.result import Penalty, Result
from tournaments.models.schedule import Schedule
from tournaments.models.season import Season
from tournaments.models.sitting import Place, Sitting, Table, TableMatch
from tournaments.models.swap import Swap
from tournaments.models.tally import KeptTally, Meeting, Tally
from tournaments.models.tournament import Tournament

__all__ = [
    "Club",
    "Entry",
    "Extension",
    "FormerMember",
    "ImportChoices",
    "JoiningLink",
    "KeptTally",
    "LadderFit",
    "Meeting",
    "Member",
    "Penalty",
    "Place",
    "Report",
    "Result",
    "Schedule",
    "Season",
    "Sitting",
    "Swap",
    "Table",
    "TableMatch",
    "Tally",
    "Tournament",
    "Visibility",
]
