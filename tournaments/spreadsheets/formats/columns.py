"""Gives each column its field: as the sender chose, or else by its heading and its contents together."""

from collections import Counter
from collections.abc import Mapping

from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.contents import Candidate, Choosing
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Fit
from tournaments.spreadsheets.formats.problems import refusal
from tournaments.spreadsheets.formats.reading import IGNORE, Column

_DECIDED_ELSEWHERE = (*NAME_FIELDS, "number")
_OF_ATTENDANCE = ("attending", "cancelled")


def apply_choices(columns: list[Column], chosen: Mapping[str, str], fields: list[str]) -> None:
    for name, field in chosen.items():
        named = [each for each in columns if each.letter == name]
        named = named or [each for each in columns if each.heading.casefold() == cells.tidy(name).casefold()]
        named = named or [each for each in columns if each.letter == name.upper()]
        if len(named) != 1:
            cause = (
                f"No one column is called {cells.quoted(name)}. Give a letter from A to {columns[-1].letter}."
            )
            raise refusal("unknown_column", cause)
        if field not in (*fields, IGNORE):
            cause = f"A column cannot be {cells.quoted(field)}. Choose from: {', '.join(fields)}, {IGNORE}."
            raise refusal("unknown_field", cause)
        named[0].field, named[0].chosen = None if field == IGNORE else field, True


def choose_by_seat(choosing: Choosing) -> None:
    """For a row that holds a whole table, where a field has a column for each player."""
    for each in choosing.candidates:
        if each.meaning and each.fit > Fit.WEAK and not each.column.chosen:
            is_counter = each.meaning.field == "number" and each.fit is Fit.LOOSE
            each.column.field = None if is_counter else each.meaning.field


def choose_others(choosing: Choosing, fields: list[str]) -> None:
    for field in fields:
        if field in _DECIDED_ELSEWHERE or choosing.holding(field):
            continue
        if field in _OF_ATTENDANCE:
            for each in choosing.open_to(field, Fit.WEAK):
                each.column.field = field if _tells_who_comes(each) else None
            continue
        rivals = [each for each in choosing.open_to(field) if field != "email" or _holds_addresses(each)]
        rivals = [each for each in rivals if each.filled] or rivals[:1]
        rivals = [each for each in rivals if each.is_documented] or rivals
        rivals = [each for each in rivals if each.meaning and each.meaning.listed] or rivals
        if any(each.texts != rivals[0].texts for each in rivals):
            choosing.ask_which(field, rivals, rivals[0] if field in ("email", "reason") else None)
        if rivals:
            rivals[0].column.field = field


def check_once_each(columns: list[Column], *, or_times: int, header_row: int) -> None:
    counts = Counter(each.field for each in columns if each.field and each.field not in _OF_ATTENDANCE)
    for field, count in counts.items():
        if count not in (1, or_times):
            letters = " and ".join(each.letter for each in columns if each.field == field)
            cause = (
                f'Columns {letters} are each read as "{field}". Keep one in `columns`, and ignore the rest.'
            )
            raise refusal("ambiguous_column", cause, header_row or None)


def _holds_addresses(candidate: Candidate) -> bool:
    if candidate.share(lambda text: "@" in text) or not candidate.filled:
        return True
    is_answer = candidate.is_yes_or_no and len(candidate.texts) == 1
    if candidate.is_documented and len(candidate.filled) == 1 and not is_answer:
        return True  # One cell is more likely a slip than a column of something else.
    candidate.column.note = "It holds no e-mail addresses."
    return False


def _tells_who_comes(candidate: Candidate) -> bool:
    """A plain no counts only under a plain heading, since "Coming by car?" asks something else."""
    is_plain = candidate.fit is Fit.CLEAR and "status" not in candidate.column.heading.casefold()
    is_answered = bool(candidate.share(cells.is_yes_or_no)) or set(candidate.filled) == {"0", "1"}
    return bool(candidate.share(cells.says_absent)) or (is_plain and is_answered)
