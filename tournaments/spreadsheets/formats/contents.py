"""A column as evidence of what it holds: its heading's meaning, and the kind of cells below."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.headings import Fit, Meaning
from tournaments.spreadsheets.formats.problems import Problem, refusal
from tournaments.spreadsheets.formats.reading import IGNORE, Answer, Column, Question, examples

_LIKE_A_NAME = re.compile(r"[^\W\d_]+(?:[ ,.'’-]{1,2}[^\W\d_]+){0,5}\.?")


@dataclass(eq=False)
class Candidate:
    column: Column
    meaning: Meaning | None
    texts: list[str]
    """A cell for each row of the sample, and empty for one that says nothing."""

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    @property
    def fit(self) -> int:
        return self.meaning.fit if self.meaning else 0

    @property
    def is_documented(self) -> bool:
        return bool(self.meaning and self.meaning.documented)

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(text)) for text in self.filled) / max(len(self.filled), 1)

    @cached_property
    def is_yes_or_no(self) -> bool:
        return self.share(cells.is_yes_or_no) > 0.5

    @cached_property
    def not_names(self) -> str | None:
        """Why these cells cannot be names."""
        if not self.filled:
            return "It is empty."
        if self.is_yes_or_no:
            return "It holds yes and no."
        if self.share(cells.is_email) > 0.5:
            return "It holds e-mail addresses."
        if self.share(lambda text: not re.search(r"[^\W\d_]{2}|^[^\W\d_]+$", text)) > 0.5:
            return "It holds numbers or dates."
        return None

    @property
    def is_headed(self) -> bool:
        """Words above dates, numbers or addresses are a heading, in whatever language."""
        heading = self.column.heading
        return bool(_LIKE_A_NAME.fullmatch(heading)) and self.share(re.compile(r"[\d@]").search) > 0.9

    @property
    def looks_like_names(self) -> bool:
        is_varied = len(set(self.filled)) > 0.6 * len(self.texts)
        return is_varied and not self.not_names and self.share(_LIKE_A_NAME.fullmatch) > 0.7


@dataclass
class Choosing:
    """The columns of one file while their fields are settled, and what there is to say about it."""

    candidates: list[Candidate]
    header_row: int
    questions: list[Question]
    warnings: list[Problem] = field(default_factory=list)

    def open_to(self, field: str, least: Fit = Fit.LOOSE) -> list[Candidate]:
        """The undecided columns whose headings suggest the field."""
        return [
            each
            for each in self.candidates
            if each.meaning and each.meaning.field == field and each.fit >= least
            if not each.column.chosen and not each.column.field
        ]

    def holding(self, field: str) -> list[Candidate]:
        return [each for each in self.candidates if each.column.field == field]

    def warn(self, code: str, candidate: Candidate, note: str) -> None:
        candidate.column.note = note
        self.warnings.append(Problem(code, note, None, candidate.column.heading))

    def ask_which(self, field: str, rivals: list[Candidate], assumed: Candidate | None) -> None:
        """Refuses the file, if neither column is assumed."""
        answers = [
            Answer(
                capital(str(each.column)),
                examples(each.filled),
                choice({one: field if one is each else IGNORE for one in rivals}),
                assumed=each is assumed,
            )
            for each in rivals
        ]
        self.questions.append(Question("ambiguous_column", f'Which column is "{field}"?', answers))
        if assumed is None:
            raise self.ambiguity(rivals[0], rivals[1])

    def ambiguity(self, first: Candidate, second: Candidate) -> Exception:
        cause = f'This means the same as the column "{first.column.heading}". Choose one in `columns`.'
        return refusal("ambiguous_column", cause, self.header_row, second.column.heading)


def choice(fields: dict[Candidate, str]) -> dict[str, str]:
    return {"columns": ",".join(f"{each.column.letter}:{field}" for each, field in fields.items())}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
