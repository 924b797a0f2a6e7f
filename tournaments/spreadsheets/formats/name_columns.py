"""Decides which columns hold people's names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from tournaments.clubs.names import joined_name
from tournaments.spreadsheets.formats.contents import Candidate, Choosing, capital, choice
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Fit, words_of
from tournaments.spreadsheets.formats.reading import IGNORE, Answer, Question, examples

_MOST_RIVALS = 4
_PLAUSIBLE_WITHIN = 1.25


@dataclass(eq=False)
class _Naming:
    """One way to make a name of each row."""

    parts: dict[str, Candidate]
    fit: float
    names_repeat: bool

    @cached_property
    def names(self) -> list[str]:
        blank = [""] * len(next(iter(self.parts.values())).texts)
        columns = (self.parts[field].texts if field in self.parts else blank for field in NAME_FIELDS)
        return [joined_name(*row) for row in zip(*columns, strict=True)]

    @cached_property
    def score(self) -> float:
        """A column that is mostly empty, or that repeats a ticket's name down a roster, is less likely."""
        names = [name for name in self.names if name]
        counted = len(names if self.names_repeat else set(names))
        documented = all(each.is_documented for each in self.parts.values())
        return self.fit + 0.1 * documented + 3 * min(counted / len(self.names) + 0.2, 1)

    def agrees_with(self, other: "_Naming") -> bool:
        pairs = zip(self.names, other.names, strict=True)
        differing = [
            (ours, theirs) for ours, theirs in pairs if ours != theirs and (ours or not self.takes(other))
        ]
        return all(set(words_of(theirs)) <= set(words_of(ours)) for ours, theirs in differing)

    def takes(self, other: "_Naming") -> bool:
        """Where some rows have the whole name and others its two parts, both are read."""
        return (
            other.fit == Fit.CLEAR
            and {len(self.parts), len(other.parts)} == {1, 2}
            and "name" in self.parts | other.parts
        )

    def answer(self, others: list["_Naming"], *, assumed: bool) -> Answer:
        fields = {each: IGNORE for other in others for each in other.parts.values()}
        fields |= {each: field for field, each in self.parts.items()}
        label = capital(" with ".join(str(each.column) for each in self.parts.values()))
        return Answer(label, examples(self.names), choice(fields), assumed)


def choose_names(choosing: Choosing, *, names_repeat: bool, has_headings: bool) -> None:
    """`has_headings` is false where no heading is known, so that the first row may be a person."""
    if choosing.holding("name") or (choosing.holding("first_name") and choosing.holding("surname")):
        return
    for each in (each for field in NAME_FIELDS for each in choosing.open_to(field)):
        each.column.note = each.not_names or ""
    namings = sorted(_by_heading(choosing, names_repeat), key=lambda naming: -naming.score)
    if not namings and not names_repeat:
        namings = list(_by_contents(choosing))
    if not namings:
        for each in [each for each in choosing.open_to("name", Fit.CLEAR) if not each.filled][:1]:
            each.column.field = "name"  # Its rows can then say that they lack a name.
        return
    best, rivals = (
        namings[0],
        [each for each in namings[1:] if each.score > namings[0].score - _PLAUSIBLE_WITHIN],
    )
    rivals = [each for each in rivals if not best.agrees_with(each)][:_MOST_RIVALS]
    if not has_headings and not best.fit:
        _ask_about_first_row(choosing, best)
        return
    is_tied = bool(rivals) and rivals[0].score == best.score and len(best.parts) == len(rivals[0].parts) == 1
    is_chosen = all(each.column.chosen for each in best.parts.values())
    if rivals or (best.fit <= Fit.WEAK and not is_chosen):
        shown = [best, *rivals]
        answers = [each.answer(shown, assumed=each is best and not is_tied) for each in shown]
        text = "Which column holds the names?" if rivals else "Are these the names?"
        choosing.questions.append(Question("ambiguous_column", text, answers))
    if is_tied:
        raise choosing.ambiguity(*best.parts.values(), *rivals[0].parts.values())
    for field, each in best.parts.items():
        each.column.field, each.column.note = field, ""
    _add_fallback(best, namings)
    if len(best.parts) == 1 and "name" not in best.parts and not is_chosen:
        [half] = best.parts.values()
        choosing.warn("half_a_name", half, "This is the only part of the name that was found.")


def _by_heading(choosing: Choosing, names_repeat: bool) -> Iterator[_Naming]:
    wholes, firsts, lasts = (
        choosing.holding(field)
        or [each for each in choosing.open_to(field, Fit.WEAK) if not each.not_names][:_MOST_RIVALS]
        for field in NAME_FIELDS
    )
    chosen = {*choosing.holding("first_name"), *choosing.holding("surname")}

    def fit(each: Candidate) -> float:
        return Fit.CLEAR if each in chosen else each.fit

    found: list[tuple[dict[str, Candidate], float]] = []
    pairs = [(first, last) for first, last in product(firsts, lasts) if fit(first) == fit(last) or chosen]
    for whole in wholes:
        # Beside "Surname" alone, "Name" is the first name; and beside "First name" alone, the surname.
        halves = [each for each in (*firsts, *lasts) if fit(each) > Fit.WEAK]
        if len(halves) == 1 and whole.fit > Fit.WEAK and not _contains(whole, halves[0]):
            pairs.append((halves[0], whole) if halves[0] in firsts else (whole, halves[0]))
        else:
            found.append(({"name": whole}, whole.fit))
    found += [({"first_name": first, "surname": last}, min(fit(first), fit(last))) for first, last in pairs]
    paired = {each for pair in pairs for each in pair}
    for field, halves in (("first_name", firsts), ("surname", lasts)):
        found += [({field: each}, fit(each) - 0.5) for each in halves if each not in paired]
    if not found:  # A list may name its people by number or address, if it says so plainly.
        plain = (each for each in choosing.open_to("name") if each.is_documented and each.filled)
        found = [({"name": each}, Fit.WEAK) for each in plain if not each.is_yes_or_no]
    return (_Naming(parts, score, names_repeat) for parts, score in found if chosen <= set(parts.values()))


def _contains(whole: Candidate, half: Candidate) -> bool:
    pairs = [(name, part) for name, part in zip(whole.texts, half.texts, strict=True) if name and part]
    return 2 * sum(set(words_of(part)) < set(words_of(name)) for name, part in pairs) >= len(pairs)


def _by_contents(choosing: Choosing) -> list[_Naming]:
    """Under headings that say nothing, full names are likelier than single words."""
    alike = [each for each in choosing.candidates if not each.column.chosen and each.looks_like_names]
    full = [each for each in alike if each.share(lambda text: " " in text) > 0.5]
    namings = [_Naming({"name": each}, 0, False) for each in full or alike]
    if not full and len(alike) > 1:
        namings[:0] = [
            _Naming({"first_name": first, "surname": last}, 0, False)
            for first, last in (alike[:2], alike[1::-1])
        ]
    return namings


def _ask_about_first_row(choosing: Choosing, naming: _Naming) -> None:
    plain = naming.answer([], assumed=False)
    first = " ".join(each.column.heading for each in naming.parts.values())
    answers = [
        Answer("It holds headings", plain.gives, plain.parameters | {"header_row": str(choosing.header_row)}),
        Answer("It is a person", examples([first, *plain.gives]), plain.parameters | {"header_row": "0"}),
    ]
    text = f"What is row {choosing.header_row}?"
    choosing.questions.append(Question("unknown_headings", text, answers, choosing.header_row))


def _add_fallback(best: _Naming, namings: list[_Naming]) -> None:
    for other in namings:
        fills_gaps = any(theirs and not ours for ours, theirs in zip(best.names, other.names, strict=True))
        if fills_gaps and best.takes(other):
            for field, each in other.parts.items():
                each.column.field = each.column.field or field
            return
