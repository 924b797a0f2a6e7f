"""How a file was read, and how its sender can have it read otherwise."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

IGNORE = "ignore"
_MOST_EXAMPLES = 3
_MOST_ROWS_TOLD = 20


@dataclass(frozen=True)
class Choices:
    """What the sender has decided. The reader decides whatever is left open."""

    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    """0 for a file with no headings."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """By a column's letter or heading, a field or `IGNORE`."""
    leave_out: frozenset[int] = frozenset()
    keep: frozenset[int] = frozenset()
    remembered: Mapping[str, "Choices"] = field(default_factory=dict)
    """Earlier columns and encodings, by `Reading.signature`."""


@dataclass(frozen=True)
class Answer:
    """One way to read the file, some of what it gives, and the parameters that choose it."""

    label: str
    gives: list[str]
    parameters: dict[str, str]
    assumed: bool = False

    def __str__(self) -> str:
        return f"{self.label} ({'; '.join(self.gives)})" if self.gives else self.label


@dataclass(frozen=True)
class Question:
    """Where no answer is assumed, the file is refused until one is chosen."""

    code: str
    text: str
    answers: list[Answer]
    row: int | None = None

    def __str__(self) -> str:
        sentences = [self.text, *(f"Assumed: {each}." for each in self.answers if each.assumed)]
        for each in self.answers:
            if not each.assumed:
                query = "&".join(f"{name}={value}" for name, value in each.parameters.items())
                sentences.append(f"Send `{query}` for: {each}.")
        return " ".join(sentences)


@dataclass
class Column:
    letter: str
    heading: str
    field: str | None = None
    note: str = ""
    chosen: bool = False

    def __str__(self) -> str:
        return f'column {self.letter}, "{self.heading[:40]}"' if self.heading else f"column {self.letter}"


@dataclass(frozen=True)
class LeftOut:
    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class ShownRow:
    row: int
    cells: list[str]


@dataclass
class Reading:
    """It is filled in as the reading goes on, so that a refusal too can show how far it came."""

    column_choices: list[str] = field(default_factory=list)
    encoding: str | None = None
    encodings: list[Answer] = field(default_factory=list)
    delimiter: str | None = None
    worksheet: str | None = None
    worksheets: list[str] = field(default_factory=list)
    header_row: int | None = None
    columns: list[Column] = field(default_factory=list)
    first_rows: list[ShownRow] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    signature: str = ""
    remembered: bool = False

    def __str__(self) -> str:
        source = f'the worksheet "{self.worksheet}"' if self.worksheet else f"{self.encoding} text"
        fields = "; ".join(f"{each}, as {each.field}" for each in self.columns if each.field)
        rows = [f"Row {each.row} is left out. {each.reason}" for each in self.left_out[:_MOST_ROWS_TOLD]]
        more = len(self.left_out) - len(rows)
        return " ".join([f"Read from {source}: {fields}.", *rows, *[f"So are {more} more."] * bool(more)])


def examples(texts: Iterable[str]) -> list[str]:
    return [text[:60] for text in islice(filter(None, dict.fromkeys(texts)), _MOST_EXAMPLES)]
