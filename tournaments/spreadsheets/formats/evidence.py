"""The evidence for what a column holds: what its heading suggests, and what its cells look like."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tournaments.clubs.names import joined_name
from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Fit, Meaning
from tournaments.spreadsheets.formats.reading import IGNORE, Answer, Column, Reading, examples

_NAME = re.compile(r"[^\W\d_]+(?:[ ,.'’-]{1,2}[^\W\d_]+){0,5}\.?")
_WORD = re.compile(r"[^\W\d_]{2}|^[^\W\d_](?: [^\W\d_])*$")
_SMALL_NUMBER = re.compile(r"[-+−–(]?\d{1,3}(?:[.,]0*)?\)?")
_IDENTIFIER = re.compile(r"(?!\d{1,4}[./-]\w{1,3}[./-]\d|\d+\.\d\d?$)(?=.*\d)[\w#][\w./-]{4,63}")


@dataclass(eq=False)
class Evidence:
    column: Column
    meaning: Meaning
    texts: list[str]
    """The column's cell in each sampled row. A placeholder such as "n/a" is given as empty."""

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(text)) for text in self.filled) / max(len(self.filled), 1)

    @property
    def is_varied(self) -> bool:
        return len(set(self.filled)) > 0.6 * len(self.filled)

    @cached_property
    def holds_flags(self) -> bool:
        return self.share(cells.is_yes_or_no) > 0.5 or set(self.filled) == {"0", "1"}

    @cached_property
    def holds_addresses(self) -> bool:
        return self.share(cells.has_email) >= 0.5

    @cached_property
    def holds_words(self) -> bool:
        is_word = self.share(lambda text: _WORD.search(text) and (" " in text or "@" not in text)) >= 0.5
        return is_word and not self.holds_flags

    @property
    def holds_names(self) -> bool:
        return self.holds_words and self.share(_NAME.fullmatch) > 0.7

    @property
    def holds_small_numbers(self) -> bool:
        return self.share(_SMALL_NUMBER.fullmatch) > 0.7

    @property
    def holds_identifiers(self) -> bool:
        return self.share(_IDENTIFIER.fullmatch) > 0.7 and self.is_varied

    @property
    def is_headed(self) -> bool:
        """Return whether the top cell is words and the rest are numbers or addresses.

        The top cell is then a heading, even if it is in a language that we do not know.
        """
        return (
            not re.search(r"[\d@]|^$", self.column.heading) and self.share(re.compile(r"[\d@]").search) > 0.9
        )


Option = Sequence[tuple[Evidence, str]]
"""One way to read some columns, as pairs of a column and its field."""


@dataclass
class Columns:
    """A file's columns, with the methods that assign fields to them or ask the sender to."""

    all: list[Evidence]
    reading: Reading

    @property
    def unread(self) -> list[Evidence]:
        return [each for each in self.all if not each.column.chosen and not each.column.field]

    def headed(self, field: str, least: Fit = Fit.LOOSE) -> list[Evidence]:
        """Return the unread columns whose headings suggest the field."""
        return [each for each in self.unread if each.meaning.field == field and each.meaning.fit >= least]

    def holding(self, *fields: str) -> list[Evidence]:
        return [each for each in self.all if each.column.field in fields]

    def take(self, option: Option) -> None:
        for each, field in option:
            each.column.field, each.column.note = field, ""

    def take_or_ask(self, field: str, rivals: Sequence[Evidence]) -> None:
        """Assign the field to the first of `rivals`, or ask which is meant if their cells differ."""
        rivals = [each for each in rivals if each.filled] or rivals[:1]
        if any(each.texts != rivals[0].texts for each in rivals):
            self.ask(f'Which column is "{field}"?', [[(each, field)] for each in rivals])
        elif rivals:
            self.take([(rivals[0], field)])

    def ask(
        self, text: str, options: Sequence[Option], *, labels: Iterable[str] = (), only: bool = False
    ) -> None:
        """Ask the sender which option is right, and use the first for the preview.

        Each answer also marks the other options' columns as ignored, unless `only` is set.
        """
        concerned = {each.column.letter: IGNORE for option in options for each, _ in option if not only}
        answers: list[Answer] = []
        given = iter(labels)
        for option in options:
            fields = concerned | {each.column.letter: field for each, field in option}
            label = (
                next(given, "") or " with ".join(str(each.column) for each, _ in option) or "None of these"
            )
            named = {field: each for each, field in reversed(option)}
            texts = (
                names_from(named)
                if named.keys() & set(NAME_FIELDS)
                else option[0][0].filled
                if option
                else []
            )
            parameters = {"columns": ",".join(f"{letter}:{field}" for letter, field in fields.items())}
            answers.append(Answer(label[0].upper() + label[1:], examples(texts), parameters, not answers))
        self.reading.ask("ambiguous_column", text, answers)
        self.take(options[0])


def names_from(parts: Mapping[str, Evidence]) -> list[str]:
    """Return the name that each row of the sample has, given the columns that hold its parts."""
    blank = [""] * max((len(each.texts) for each in parts.values()), default=0)
    columns = (parts[field].texts if field in parts else blank for field in NAME_FIELDS)
    return [joined_name(*row) for row in zip(*columns, strict=True)]
