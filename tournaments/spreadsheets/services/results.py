"""Importing a results file, which scores the tables that are already seated and creates the others."""

import re
from dataclasses import replace
from functools import partial

from django.utils import formats, timezone

from games.accounts.models import Player
from games.web.refusals import ConflictError
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Directory, Known
from tournaments.nights.services.online_tables import FILLER
from tournaments.spreadsheets.formats import Person, Results, read_results
from tournaments.spreadsheets.formats.problems import sure_or_asking
from tournaments.spreadsheets.formats.reading import Answer, examples
from tournaments.spreadsheets.formats.results import ByeLine, PenaltyLine
from tournaments.spreadsheets.services.entering import plan_entering
from tournaments.spreadsheets.services.ledger import LedgerPlanner
from tournaments.spreadsheets.services.marks import MarksPlanner
from tournaments.spreadsheets.services.matching import Matcher, Mention
from tournaments.spreadsheets.services.night import NightPlanner
from tournaments.spreadsheets.services.remembering import choices_for
from tournaments.spreadsheets.services.running import Write, known_people, run
from tournaments.spreadsheets.services.storing import store_night
from tournaments.spreadsheets.services.summary import Options, Summary, check_may_import

# A download gives this name to the house bot that filled an empty seat online.
_FILLER_NAME = re.compile(rf"{FILLER} \(table \d+\)")


def import_results(tournament: Tournament, data: bytes, options: Options, *, by: Player) -> Summary:
    """Import a results file into a paper night, or raise `SheetError` with every problem in it."""
    check_may_import(tournament, by=by)
    if tournament.kind != Tournament.Kind.PAPER:
        raise ConflictError("Results can be loaded only into a paper tournament.", code="not_paper")
    _check_day_has_come(tournament)
    choices, known = choices_for(tournament.club, options), known_people(tournament)
    results = read_results(data, worksheet=options.worksheet, choices=choices, known=known)
    with sure_or_asking(results.reading):
        _settle_helpful_penalties(results, tournament.rules.sign)
    return run(tournament, results, options, partial(_plan, results, options, by))


def _check_day_has_come(night: Tournament) -> None:
    """Refuse a night that is planned for a later day, since results would start it."""
    if night.status != Tournament.Status.OPEN or night.starts_at is None:
        return
    zone = night.club.zone if night.club else None
    if (day := timezone.localdate(night.starts_at, zone)) > timezone.localdate(timezone=zone):
        detail = (
            f"{night} is planned for {formats.date_format(day, 'j F Y')}, so it has no results yet. "
            "Import them into the night that was played, or first change this one's date."
        )
        raise ConflictError(detail, code="night_to_come")


def _settle_helpful_penalties(results: Results, sign: int) -> None:
    """Ask about penalties that would improve a total, and flip their sign if the sender says so."""
    written = {(line.sitting, line.points, line.reason) for line in results.penalties}
    helpful = {
        index: line
        for index, line in enumerate(results.penalties)
        # Skip a revoke's compensation, which has a matching penalty of the opposite sign.
        if line.points * sign > 0 and (line.sitting, -line.points, line.reason) not in written
    }
    if not helpful or results.is_download:
        return
    reading = results.reading
    if reading.choices.penalties:
        reading.remember(reading.choices.penalties == "against", "penalties", str(sign))
    against = (
        reading.choices.penalties == "against"
        if reading.choices.penalties
        else reading.recall("penalties", str(sign))
    )
    if against is None:
        answers = [
            Answer(
                label,
                examples(f"{line.person}: {factor * line.points:+}" for line in helpful.values()),
                {"penalties": value},
            )
            for label, factor, value in (
                ("They count against the player", -1, "against"),
                ("They are a bonus", 1, "as_written"),
            )
        ]
        text = "As they are written, some penalties improve a player's total. What is meant?"
        reading.ask("penalty_helps", text, answers, min(line.row for line in helpful.values()))
    for index, line in helpful.items() if against else ():
        results.penalties[index] = replace(line, points=-line.points)


def _plan(results: Results, options: Options, by: Player, tournament: Tournament, summary: Summary) -> Write:
    matcher = Matcher(Directory(tournament), results)
    fillers = _fillers(results, matcher.directory)
    mentions = [mention for mention in _mentions(results) if mention.person not in fillers]
    entering = plan_entering(tournament, mentions, matcher, options, summary)
    who = {mention.person: known for mention, known in matcher.people.items()}
    filler = Known(Player(name=FILLER, kind=Player.Kind.HOUSE), None)
    night = NightPlanner(
        tournament, results, who | dict.fromkeys(fillers, filler), filler, options.reason, summary
    )
    night.plan()
    ledger = LedgerPlanner(tournament, results, who, night, options.reason, summary)
    ledger.plan()
    marks = MarksPlanner(tournament, results, who, night, options.reason, summary)
    marks.plan()

    def write(tournament: Tournament) -> None:
        entering.enter(tournament)
        store_night(tournament, night, by=by)
        ledger.save(tournament, by=by)
        marks.save(tournament)

    return write


def _mentions(results: Results) -> list[Mention]:
    """Return one mention for each person in each sitting."""
    first_rows: dict[tuple[Person, int | None], int] = {}
    for score in results.scores:
        first_rows.setdefault((score.person, score.place.sitting), score.row)
    others: list[ByeLine | PenaltyLine] = [*results.byes, *results.penalties]
    for line in others:
        first_rows.setdefault((line.person, line.sitting), line.row)
    return [Mention(row, person, sitting) for (person, sitting), row in first_rows.items()]


def _fillers(results: Results, directory: Directory) -> set[Person]:
    unnumbered = {line.person for line in results.scores if not line.person.number}
    others: list[ByeLine | PenaltyLine] = [*results.byes, *results.penalties]
    entrants = {line.person for line in others} | {line.person for line in results.scores if not line.round}
    return {
        person
        for person in unnumbered - entrants
        if _FILLER_NAME.fullmatch(person.name)
        and not any(each.entry for each in directory.named(person.name))
    }
