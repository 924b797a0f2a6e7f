"""A club's choices of columns and encoding, kept for the next file with the same headings."""

from dataclasses import replace

from tournaments.clubs.models.club import Club
from tournaments.spreadsheets.formats import Choices, Reading
from tournaments.spreadsheets.formats.code_pages import CODE_PAGES
from tournaments.spreadsheets.formats.reading import IGNORE
from tournaments.spreadsheets.models import ImportChoices
from tournaments.spreadsheets.services.summary import Options

MOST_REMEMBERED = 50


def choices_for(club: Club | None, options: Options) -> Choices:
    if not options.remember or club is None:
        return options.choices
    earlier = {
        row.signature: Choices(encoding=row.encoding or None, columns=row.columns)
        for row in club.import_choices.all()
    }
    return replace(options.choices, remembered=earlier)


def keep(club: Club | None, options: Options, reading: Reading) -> None:
    """Call it with the club locked."""
    if not options.remember or club is None or not reading.header_row:
        return
    columns = {column.letter: column.field or IGNORE for column in reading.columns if column.chosen}
    encoding = {"encoding": options.choices.encoding} if options.choices.encoding in CODE_PAGES else {}
    if columns or encoding:
        ImportChoices.objects.update_or_create(
            club=club, signature=reading.signature, defaults={"columns": columns, **encoding}
        )
        oldest = club.import_choices.order_by("-chosen_at").values_list("pk", flat=True)[MOST_REMEMBERED:]
        club.import_choices.filter(pk__in=list(oldest)).delete()
