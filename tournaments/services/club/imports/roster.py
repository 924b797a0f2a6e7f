"""A roster enters everyone on it."""

from games.accounts.models import Player
from tournaments.models import Tournament
from tournaments.people import Directory
from tournaments.services.club.imports.entering import enter_mentioned
from tournaments.services.club.imports.matching import Matcher, Mention
from tournaments.services.club.imports.summary import Options, Summary, check_may_import, importing
from tournaments.sheets import read_roster


def import_roster(tournament: Tournament, data: bytes, options: Options, *, by: Player) -> Summary:
    """Raises `SheetError` with all that is wrong in the file. Someone who has withdrawn stays withdrawn."""
    check_may_import(tournament, by=by)
    roster = read_roster(data, worksheet=options.worksheet)
    mentions = [Mention(line.row, line.person, email=line.email) for line in roster.lines]
    summary = Summary(options.dry_run, roster.warnings)
    with importing(tournament, summary) as tournament:
        matcher = Matcher(Directory(tournament), roster.headings, prefer_entrants=False)
        enter_mentioned(tournament, mentions, matcher, options, summary)
    return summary
