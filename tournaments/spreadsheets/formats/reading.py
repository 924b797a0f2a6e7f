"""How a file was read, what is unsure about it, and how its sender can have it read otherwise."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

IGNORE = "ignore"
_MOST_EXAMPLES = 3
_MOST_ROWS_TOLD = 20
_MOST_QUESTIONS = 100


@dataclass(frozen=True)
class Choices:
    """What the sender has decided. The reader decides the rest where it is sure, and otherwise asks."""

    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    """The header's row number, or 0 for a file with no headings."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """A field or `IGNORE` for each chosen column, keyed by its letter or heading."""
    leave_out: frozenset[int] = frozenset()
    keep: frozenset[int] = frozenset()
    people: Mapping[int, int | None] = field(default_factory=dict)
    """For each roster row, the club number of the person that it means, or None for someone new."""
    penalties: str | None = None
    remembered: Mapping[str, "Remembered"] = field(default_factory=dict)
    """The club's earlier choices, keyed by `Reading.signature`."""


class Remembered(NamedTuple):
    """A club's earlier choices for one set of headings."""

    encoding: str
    columns: Mapping[str, str]
    answers: Mapping[str, int]


@dataclass(frozen=True)
class Answer:
    """One answer to a question, with examples of what it gives and the parameters that choose it."""

    label: str
    gives: list[str]
    parameters: dict[str, str]
    assumed: bool = False
    """Whether the preview uses this answer until the sender gives one."""

    def __str__(self) -> str:
        query = "&".join(f"{name}={value}" for name, value in self.parameters.items())
        return f"Send `{query}` for: {self.label}" + (f" ({'; '.join(self.gives)})." if self.gives else ".")


class RowText(NamedTuple):
    row: int
    text: str


@dataclass(frozen=True)
class Question:
    """A question for the sender. Nothing is imported until it is answered.

    Each of `rows` may be kept or left out by itself.
    """

    code: str
    text: str
    answers: list[Answer]
    row: int | None
    rows: list[RowText]

    def __str__(self) -> str:
        return " ".join([self.text, *map(str, self.answers)])


@dataclass
class Column:
    letter: str
    heading: str
    field: str | None = None
    note: str = ""
    chosen: bool = False

    def __str__(self) -> str:
        return f'column {self.letter}, "{self.heading[:40]}"' if self.heading else f"column {self.letter}"


class LeftOut(NamedTuple):
    row: int
    text: str
    reason: str


class ShownRow(NamedTuple):
    row: int
    cells: list[str]


@dataclass
class Reading:
    """A report of how a file was read. It is filled in step by step, so a refusal can show how far it got."""

    column_choices: list[str] = field(default_factory=list)
    choices: Choices = field(default_factory=Choices)
    encoding: str | None = None
    encodings: list[Answer] = field(default_factory=list)
    delimiter: str | None = None
    worksheet: str | None = None
    worksheets: list[str] = field(default_factory=list)
    header_row: int | None = None
    columns: list[Column] = field(default_factory=list)
    first_rows: list[ShownRow] = field(default_factory=list)
    names: list[RowText] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    signature: str = ""
    answers: dict[str, int] = field(default_factory=dict)
    """The answers to remember for the next file, keyed by a digest of each question."""

    def __str__(self) -> str:
        source = f'the worksheet "{self.worksheet}"' if self.worksheet else f"{self.encoding} text"
        fields = "; ".join(f"{each}, as {each.field}" for each in self.columns if each.field)
        rows = [f"Row {each.row} is left out. {each.reason}" for each in self.left_out[:_MOST_ROWS_TOLD]]
        more = len(self.left_out) - len(rows)
        return " ".join([f"Read from {source}: {fields}.", *rows, *[f"So are {more} more."] * bool(more)])

    @property
    def remembered(self) -> bool:
        return self.signature in self.choices.remembered

    @property
    def earlier(self) -> Remembered:
        return self.choices.remembered.get(self.signature, Remembered("", {}, {}))

    def ask(
        self,
        code: str,
        text: str,
        answers: list[Answer],
        row: int | None = None,
        rows: Iterable[RowText] = (),
    ) -> None:
        if len(self.questions) < _MOST_QUESTIONS:
            self.questions.append(Question(code, text, answers, row, list(rows)))

    def recall(self, *subject: str) -> int | None:
        """Return the club's earlier answer on this subject, in a file with the same headings."""
        return self.earlier.answers.get(digest(*subject))

    def remember(self, answer: int, *subject: str) -> None:
        self.answers[digest(*subject)] = answer


def digest(*texts: str) -> str:
    """Return a hash of the texts that ignores case. It is stored in their place, since they may be names."""
    return hashlib.sha256(json.dumps([text.casefold() for text in texts]).encode()).hexdigest()


def examples(texts: Iterable[str]) -> list[str]:
    return [text[:60] for text in islice(filter(None, dict.fromkeys(texts)), _MOST_EXAMPLES)]
