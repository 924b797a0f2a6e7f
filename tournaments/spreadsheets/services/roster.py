"""Importing a roster into a night, which enters everyone on it and removes nobody."""

from games.accounts.models import Player
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Directory
from tournaments.spreadsheets.formats import read_roster
from tournaments.spreadsheets.services.entering import plan_entering
from tournaments.spreadsheets.services.matching import Matcher, Mention
from tournaments.spreadsheets.services.remembering import choices_for
from tournaments.spreadsheets.services.running import Write, known_people, run
from tournaments.spreadsheets.services.summary import Options, Summary, check_may_import


def import_roster(tournament: Tournament, data: bytes, options: Options, *, by: Player) -> Summary:
    """Import a roster, or raise `SheetError` with every problem in it.

    Someone who has withdrawn stays withdrawn.
    """
    check_may_import(tournament, by=by)
    choices, known = choices_for(tournament.club, options), known_people(tournament)
    roster = read_roster(data, worksheet=options.worksheet, choices=choices, known=known)
    mentions = [Mention(*line) for line in roster.lines]

    def plan(tournament: Tournament, summary: Summary) -> Write:
        matcher = Matcher(Directory(tournament), roster)
        return plan_entering(tournament, mentions, matcher, options, summary).enter

    return run(tournament, roster, options, plan)
