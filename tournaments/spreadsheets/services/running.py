"""Running a night's import: plan with no lock held, then lock, check that nothing changed, and write."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import Count, Max, Q

from games.web.refusals import ConflictError
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.services import clubs
from tournaments.events.models.result import Penalty
from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Directory
from tournaments.events.signals import results_changed
from tournaments.nights.models.report import Report
from tournaments.nights.services import guards
from tournaments.spreadsheets.formats import Person, Results, Roster
from tournaments.spreadsheets.formats.problems import sure_or_asking
from tournaments.spreadsheets.services import remembering
from tournaments.spreadsheets.services.summary import Options, Summary

Write = Callable[[Tournament], None]

_ATTEMPTS = 4


def known_people(of: Tournament | Club) -> Sequence[Person]:
    return [Person(known.player.name, known.number) for known in Directory(of).people]


def run(
    tournament: Tournament,
    sheet: Roster | Results,
    options: Options,
    plan: Callable[[Tournament, Summary], Write],
) -> Summary:
    """Plan an import and write it, planning again if the night changed in between.

    `plan` must only read. It fills in the summary, and returns the function that writes the changes.
    """
    for _ in range(_ATTEMPTS):
        planned_on = _snapshot(tournament.pk)
        tournament = Tournament.objects.select_related("club").get(pk=tournament.pk)
        guards.check_is_night(tournament)

        summary = Summary(options.dry_run, list(sheet.warnings), reading=sheet.reading)
        with sure_or_asking(sheet.reading):
            write = plan(tournament, summary)
        if options.dry_run:
            return summary
        with transaction.atomic():
            if tournament.club:
                clubs.lock(tournament.club)
            locked = guards.lock_night(tournament)
            if _snapshot(locked.pk) != planned_on:
                continue
            write(locked)
            remembering.keep(locked.club, options, summary.reading)
            if summary.changed:
                results_changed.send(Tournament, tournament=locked)
        return summary
    detail = "The night kept changing while this file was checked, so nothing was imported. Send it again."
    raise ConflictError(detail, code="night_changed")


def _snapshot(tournament_id: int) -> list[object]:
    """Return everything that a plan depends on, in a form that is cheap to read and compare."""
    tournament = Tournament.objects.get(pk=tournament_id)
    night = {"sitting__tournament": tournament}
    rows = (
        Member.objects.filter(club=tournament.club_id).values_list(
            "pk", "player", "player__name", "number", "email", "reference"
        ),
        tournament.entries.values_list("pk", "player", "player__name", "number", "withdrawn_at"),
        tournament.sittings.values_list("pk", "published_at", "decides"),
        Place.objects.filter(**night).values_list("entry", "table", "position"),
        Penalty.objects.filter(entry__tournament=tournament).values_list(
            "pk", "entry", "sitting", "cancelled_at"
        ),
    )
    reports = Report.objects.filter(table__sitting__tournament=tournament).aggregate(
        Count("pk"), Max("pk"), counted=Count("pk", filter=Q(status=Report.Status.COUNTED))
    )
    terms = (tournament.status, tournament.options, tournament.club_id)
    return [terms, reports, *(list(each.order_by("pk")) for each in rows)]
