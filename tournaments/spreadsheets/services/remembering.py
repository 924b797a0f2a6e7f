"""A club's answers about a file, kept for the next one with the same headings."""

from dataclasses import replace

from django.utils import timezone

from tournaments.clubs.models.club import Club
from tournaments.spreadsheets.formats import Choices, Reading
from tournaments.spreadsheets.formats.reading import IGNORE, Remembered
from tournaments.spreadsheets.models import ImportChoices
from tournaments.spreadsheets.services.summary import Options

MOST_REMEMBERED = 50
MOST_ANSWERS = 1000


def choices_for(club: Club | None, options: Options) -> Choices:
    if not options.remember or club is None:
        return options.choices
    earlier = {
        row.signature: Remembered(row.encoding, row.columns, row.answers) for row in club.import_choices.all()
    }
    return replace(options.choices, remembered=earlier)


def keep(club: Club | None, options: Options, reading: Reading) -> None:
    """Store the answers that an import was given. Call it with the club locked."""
    if not options.remember or club is None or not reading.header_row:
        return
    chosen = {
        "columns": {column.letter: column.field or IGNORE for column in reading.columns if column.chosen},
        "encoding": options.choices.encoding or reading.earlier.encoding,
        "answers": dict([*reading.earlier.answers.items(), *reading.answers.items()][-MOST_ANSWERS:]),
    }
    if any(chosen.values()) or options.choices.header_row:
        ImportChoices.objects.update_or_create(
            club=club, signature=reading.signature, defaults={**chosen, "chosen_at": timezone.now()}
        )
        oldest = club.import_choices.order_by("-chosen_at").values_list("pk", flat=True)[MOST_REMEMBERED:]
        club.import_choices.filter(pk__in=list(oldest)).delete()
