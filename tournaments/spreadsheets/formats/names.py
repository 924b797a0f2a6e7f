"""Settles which columns hold people's names."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from tournaments.clubs.names import words_of
from tournaments.seating.field import TABLE_SIZE
from tournaments.spreadsheets.formats.evidence import Columns, Evidence, Option, names_from
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, OTHER, Fit

_MOST_OFFERED = 6


@dataclass
class _Naming:
    """One way to build each row's name from one or more columns."""

    parts: dict[str, Evidence]
    fit: int

    @cached_property
    def names(self) -> list[str]:
        return names_from(self.parts)

    @property
    def option(self) -> Option:
        return [(each, field) for field, each in self.parts.items()]

    @property
    def are_full(self) -> bool:
        return 2 * sum(" " in name for name in self.names) > sum(map(bool, self.names))

    def covers(self, other: "_Naming") -> bool:
        """Return whether these names have every word of the other's, in the rows where they have any."""
        pairs = zip(self.names, other.names, strict=True)
        return all(set(words_of(theirs)) <= set(words_of(ours)) for ours, theirs in pairs if ours)

    def fills_gaps_in(self, other: "_Naming") -> bool:
        return any(ours and not theirs for ours, theirs in zip(self.names, other.names, strict=True))


def choose_names(columns: Columns, *, names_repeat: bool) -> None:
    """Assign the name columns if the headings and cells allow only one reading, and otherwise ask."""
    if columns.holding("name") or (columns.holding("first_name") and columns.holding("surname")):
        return
    for each in columns.unread:
        if each.meaning.field in NAME_FIELDS and not each.holds_words:
            each.column.note = "It holds no names." if each.filled else "It is empty."
    namings = _by_heading(columns)
    if not names_repeat:  # On a roster, a column of mostly repeated text names a ticket or a team.
        namings = [each for each in namings if 2 * len(set(each.names)) > len(each.names)] or namings
    namings.sort(key=lambda each: (-each.fit, -len("".join(each.names))))
    unknown = [
        each
        for each in columns.unread
        if each.holds_names and (names_repeat or each.is_varied) and each.meaning.field != OTHER
        if each.meaning.fit < Fit.CLEAR
    ]
    if not namings:
        _by_contents(columns, unknown, names_repeat)
        return
    best = namings[0]
    for other in namings[1:]:  # Some rows may have the whole name, and others its two parts.
        is_other_form = other.fit == best.fit and sorted([*best.parts, *other.parts]) == sorted(NAME_FIELDS)
        if is_other_form and other.fills_gaps_in(best) and best.covers(other):
            best = _Naming(best.parts | other.parts, best.fit)
    others = [*namings, *(_Naming({"name": each}, Fit.NONE) for each in unknown)]
    rivals = [each for each in others if _is_rival(each, best)]
    if len(best.parts) == 1 and not best.are_full:
        [half] = best.parts.values()
        beside = [each for each in unknown if abs(columns.all.index(each) - columns.all.index(half)) == 1]
        pairs = [(each, half) if "surname" in best.parts else (half, each) for each in beside]
        rivals += [_pair(*pair, Fit.NONE) for pair in pairs if not names_repeat or best.fit < Fit.LOOSE]
    if columns.holding(*NAME_FIELDS) and best.fit < Fit.LOOSE:
        return  # The sender chose half a name, and no heading plainly gives the other half.
    if rivals or best.fit < Fit.LOOSE:
        _ask(columns, [best, *rivals])
    else:
        columns.take(best.option)


def _is_rival(other: _Naming, best: _Naming) -> bool:
    if set(other.parts.values()) <= set(best.parts.values()):
        return False
    if other.fills_gaps_in(best) and all(other.names):
        return True
    is_as_likely = other.fit >= min(best.fit, Fit.LOOSE) or (other.are_full and not best.are_full)
    return is_as_likely and not best.covers(other)


def _pair(first: Evidence, last: Evidence, fit: int) -> _Naming:
    return _Naming({"first_name": first, "surname": last}, fit)


def _by_heading(columns: Columns) -> list[_Naming]:
    wholes, firsts, lasts = (
        columns.holding(field)
        or [each for each in columns.headed(field, Fit.WEAK) if each.holds_words][:_MOST_OFFERED]
        for field in NAME_FIELDS
    )

    def fit(*parts: Evidence) -> int:
        return min(Fit.CLEAR if each.column.chosen else each.meaning.fit for each in parts)

    found = [_pair(*pair, fit(*pair)) for pair in product(firsts, lasts)]
    halves = [each for each in (*firsts, *lasts) if fit(each) == Fit.CLEAR]
    for whole in wholes:
        alone = _Naming({"name": whole}, fit(whole))
        # Beside "Surname" alone, "Name" is the first name; and beside "First name" alone, the surname.
        if len(halves) == 1 and not (alone.are_full and _repeats(whole, halves[0])):
            pair = (halves[0], whole) if halves[0] in firsts else (whole, halves[0])
            found.append(_pair(*pair, Fit.WEAK if alone.are_full else fit(whole)))
            found += [_Naming(alone.parts, Fit.WEAK)] * alone.are_full
        else:
            found.append(alone)
    if not (firsts and lasts):
        found += [_Naming({"first_name": each}, Fit.WEAK) for each in firsts]
        found += [_Naming({"surname": each}, Fit.WEAK) for each in lasts]
    return [each for each in found if set(columns.holding(*NAME_FIELDS)) <= set(each.parts.values())]


def _repeats(whole: Evidence, half: Evidence) -> bool:
    pairs = [(name, part) for name, part in zip(whole.texts, half.texts, strict=True) if name and part]
    return 2 * sum(set(words_of(part)) < set(words_of(name)) for name, part in pairs) >= len(pairs)


def _by_contents(columns: Columns, unknown: list[Evidence], names_repeat: bool) -> None:
    """Ask which columns hold names when no heading says so, judging by their cells.

    A file with no headings and only one possible column needs no question.
    """
    words = [each for each in columns.unread if each.holds_words and each.meaning.field != OTHER]
    numbers = [each for each in columns.unread if each.holds_small_numbers and each.meaning.fit < Fit.CLEAR]
    numbers = columns.headed("points") or numbers[-len(unknown) :]
    namings = [_Naming({"name": each}, Fit.NONE) for each in unknown or words]
    if names_repeat and len(unknown) == len(numbers) >= TABLE_SIZE:
        table = [*((each, "name") for each in unknown), *((each, "points") for each in numbers)]
        options = [table, *(each.option for each in namings)]
        columns.ask("Which columns hold the names?", options, labels=["Each row is a whole table"])
        return
    if len(namings) == 1 and not columns.reading.header_row:
        columns.take(namings[0].option)
    elif namings:
        pairs = [_pair(*each, Fit.NONE) for pair in pairwise(unknown[:3]) for each in (pair, pair[::-1])]
        _ask(columns, [*namings, *pairs])
    elif plain := [each for each in columns.headed("name", Fit.CLEAR) if not each.holds_flags]:
        if plain[0].filled:  # A list may name its people by number or by address.
            _ask(columns, [_Naming({"name": plain[0]}, Fit.NONE)])
        else:
            columns.take([(plain[0], "name")])


def _ask(columns: Columns, namings: list[_Naming]) -> None:
    namings.sort(key=lambda each: not each.are_full)
    options = list({tuple(each.names): each.option for each in namings}.values())[:_MOST_OFFERED]
    columns.ask("Which of these are the names?" if len(options) > 1 else "Are these the names?", options)
