"""What can be wrong with a sheet, said so that its author can find the cell and mend it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tournaments.spreadsheets.formats.reading import Reading


@dataclass(frozen=True)
class Problem:
    """`row` counts from 1, as a spreadsheet does; `column` is the heading as the file spells it."""

    code: str
    cause: str
    row: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        place = [f"Row {self.row}"] if self.row else []
        if self.column:
            place.append(f'column "{self.column}"' if place else f'Column "{self.column}"')
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class SheetError(Exception):
    """The file cannot be used. It carries every problem found, in row order."""

    def __init__(self, problems: Iterable[Problem], reading: Reading | None = None) -> None:
        self.reading = reading
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.row or 0)
        super().__init__(str(self.problems[0]))


def refusal(code: str, cause: str, row: int | None = None, column: str | None = None) -> SheetError:
    return SheetError([Problem(code, cause, row, column)])


@contextmanager
def sure_or_asking(reading: Reading) -> Iterator[None]:
    """Raise `SheetError` if the block raises one or leaves a question unanswered.

    The error lists the problems and the questions together, and carries `reading`.
    """
    problems: list[Problem] = []
    try:
        yield
    except SheetError as error:
        problems = error.problems
    problems += [Problem(each.code, str(each), each.row) for each in reading.questions]
    reading.left_out.sort()
    if problems:
        raise SheetError(problems, reading)
