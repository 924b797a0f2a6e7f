"""Decides who each row is about: by reference, then number, then address, then name. In doubt it asks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from games.accounts.models import Player
from tournaments.clubs.names import NearNames, is_same_or_longer, name_key
from tournaments.events.queries.people import Directory, Known
from tournaments.spreadsheets.formats import Person, Problem, Results, Roster, SheetError
from tournaments.spreadsheets.formats.reading import Answer

_MOST_SUGGESTED = 3
_MOST_COMPARED = 50


class Mention(NamedTuple):
    """A person as one row names them.

    Two names in one sitting are two people, however alike. A roster counts as one sitting.
    """

    row: int
    person: Person
    sitting: int | None = 0


class Matcher:
    """Works out who each mention is, and puts the result in `people`. A newcomer's player is left unsaved."""

    def __init__(self, directory: Directory, sheet: Roster | Results) -> None:
        self.directory, self.headings, self.reading = directory, sheet.headings, sheet.reading
        self.is_roster = isinstance(sheet, Roster)
        self.people: dict[Mention, Known] = {}
        self.problems: list[Problem] = []
        self.aliases: set[Mention] = set()
        """The mentions that were matched by the club's earlier answer that this name means that person."""
        self._by_number = dict(directory.by_number)
        self._by_player = {known.player.pk: known for known in directory.people}
        self._by_reference: dict[str, Known] = {}
        self._references: dict[Known, str] = {}
        self._by_email: defaultdict[str, list[Known]] = defaultdict(list)
        self._by_spoken_name: defaultdict[str, list[Known]] = defaultdict(list)
        self._newcomers: defaultdict[str, list[Known]] = defaultdict(list)
        self._taken: dict[Known, Mention] = {}
        """The people already matched to a roster's rows. No two rows may be the same person."""
        self._name_counts: Counter[str] = Counter()
        for known in directory.people:
            self._index(known, known.reference, known.email)
            self._by_spoken_name[_first_name_first(known.player.name)].append(known)

    def match(self, mentions: Sequence[Mention], *, accept_new_names: bool) -> list[Problem]:
        """Fill in `people`, or raise `SheetError`.

        Return a warning for each near match that `accept_new_names` let through as a new person.
        """
        firsts = {mention.person: mention for mention in reversed(mentions)} if not self.is_roster else {}
        distinct = sorted(firsts.values() or mentions, key=self._surest_first)
        self._name_counts.update(name_key(each.person.name) for each in distinct if self.is_roster)
        settled: dict[object, Known] = {}
        for mention in distinct:
            if (known := self._identify(mention)) and self._claim(known, mention):
                settled[mention if self.is_roster else mention.person] = known
        for mention in mentions:
            if known := settled.get(mention if self.is_roster else mention.person):
                self.people[mention] = known
        near = self._near_matches(accept_new_names)
        if self.problems:
            raise SheetError(self.problems)
        return near

    def _surest_first(self, mention: Mention) -> tuple[int, ...]:
        person, chosen = mention.person, self.reading.choices.people
        named, addressed = self.directory.named(person.name), self._people_with_address(person)
        return (
            person.reference.casefold() not in self._by_reference,
            not person.number,
            not person.name,
            not any(known.email.casefold() == person.email.casefold() for known in named if person.email),
            not any(is_same_or_longer(known.player.name, person.name) for known in addressed),
            not chosen.get(mention.row),
            mention.row in chosen,
            not named,
            mention.row,
        )

    def _identify(self, mention: Mention) -> Known | None:
        person = mention.person
        if holder := self._by_reference.get(person.reference.casefold()):
            if person.number in (None, holder.number):
                return holder
            cause = f"{person.reference} is {holder}. Correct the reference or the number."
            return self._refuse(mention, "number", "number_taken", cause)
        if holder := self._by_number.get(person.number or 0):
            if self._may_be(holder, person) and self._answers_to(holder, person):
                return holder
            other = f"not {person}" if self._may_be(holder, person) else "who has another reference"
            cause = f"Number {person.number} is {holder.player.name}, {other}. Correct the row."
            return self._refuse(mention, "number", "number_taken", cause)
        if not person.name:
            return self._refuse(mention, "number", "unknown_number", f"Nobody has {person}. Add the name.")
        if self.is_roster and mention.row in self.reading.choices.people:
            return self._as_chosen(mention)
        return self._by_address_or_name(mention)

    def _answers_to(self, holder: Known, person: Person) -> bool:
        """Return whether a row's name fits the holder of its number.

        A member with an account chose their own name, so on a roster their address or used joining link is
        enough.
        """
        if not person.name or holder in self._people_named(person.name):
            return True
        has_address, member = holder in self._people_with_address(person), holder.member
        if member and member.claimed and self.is_roster:
            return has_address or member.joining_links.filter(uses__gt=0).exists()
        return has_address and is_same_or_longer(holder.player.name, person.name)

    def _as_chosen(self, mention: Mention) -> Known | None:
        person, number = mention.person, self.reading.choices.people[mention.row]
        if number is None:
            return self._newcomer(person)
        known = self.directory.by_number.get(number)
        if known is None or not self._may_be(known, person):
            return self._refuse(mention, "name", "unknown_number", f"{person} cannot be number {number}.")
        self.reading.remember(known.player.pk, "person", person.name, person.email)
        return known

    def _by_address_or_name(self, mention: Mention) -> Known | None:
        person = mention.person
        named, addressed = (
            [known for known in found if self._may_be(known, person)]
            for found in (self._people_named(person.name), self._people_with_address(person))
        )
        free = [known for known in dict.fromkeys((*addressed, *named)) if known not in self._taken]
        at_address = [
            known for known in free if person.email and known.email.casefold() == person.email.casefold()
        ]
        is_lone_name = self._name_counts[name_key(person.name)] < 2
        sure = (
            [known for known in at_address if known in named]
            or [known for known in at_address if is_same_or_longer(known.player.name, person.name)]
            or [
                known
                for known in free
                if known in named and is_lone_name and not (person.email and known.email)
            ]
        )
        if not self.is_roster:
            sure = [known for known in sure if known.entry or not known.player.pk] or sure
        # An exact match of references was tried earlier, so ask about anyone who has one.
        if person.reference:
            sure = [known for known in sure if known not in self._references]
        if len(sure) == 1:
            return sure[0]
        earlier = self._by_player.get(self.reading.recall("person", person.name, person.email) or 0)
        if earlier and earlier not in self._taken and self._may_be(earlier, person) and not sure:
            self.aliases.add(mention)
            return earlier
        return (
            self._doubt(mention, sure or free, named, addressed)
            if named or addressed
            else self._newcomer(person)
        )

    def _doubt(
        self, mention: Mention, free: list[Known], named: list[Known], addressed: list[Known]
    ) -> Known | None:
        person, rival = mention.person, (free or addressed or named)[0]
        if rival in addressed and rival not in named:
            code, text = "shared_address", f"{person} has the same e-mail address as {rival.player.name}."
        elif len(free) == 1 and person.email and rival.email:
            code, text = (
                "email_replaced",
                f"{person} has another e-mail address than the member of that name.",
            )
        elif free:
            code, text = "ambiguous_name", f"This could be {' or '.join(map(str, free[:_MOST_SUGGESTED]))}."
        elif not (person.email and self._taken[rival].person.email):
            cause = (
                f"Row {self._taken[rival].row} has this name too. Give each a number, or leave one row out."
            )
            return self._refuse(mention, "name", "duplicate_name", cause)
        elif mention.row in self.reading.choices.keep:
            return self._newcomer(person)
        else:
            code, text = "repeated_name", f"Row {self._taken[rival].row} has the name {person} too."
        if not self.is_roster:
            return self._refuse(mention, "name", code, f"{text} Give the number.")
        self._ask_who(mention, code, text, free)
        return None

    def _ask_who(self, mention: Mention, code: str, text: str, candidates: list[Known]) -> None:
        row = mention.row
        answers = [
            Answer(
                f"This is {known}", [known.email] if known.email else [], {"people": f"{row}:{known.number}"}
            )
            for known in candidates[:_MOST_SUGGESTED]
            if known.number
        ]
        answers.append(Answer("This is someone else", [], {"people": f"{row}:new"}))
        answers.append(Answer("Leave the row out", [], {"leave_out": str(row)}))
        self.reading.ask(code, f"{text} Who is this?", answers, row)

    def _near_matches(self, accept: bool) -> list[Problem]:
        """Ask about each newcomer whose name is close to another's or, with `accept`, return warnings."""
        sittings: defaultdict[Known, set[int | None]] = defaultdict(set)
        firsts: dict[Known, Mention] = {}
        for mention, known in self.people.items():
            sittings[known].add(mention.sitting)
            firsts.setdefault(known, mention)
        answered = self.reading.choices.people if self.is_roster else ()
        newcomers = [
            known for known, first in firsts.items() if not known.player.pk and first.row not in answered
        ]
        others = [known for known in self.directory.people if known not in self._taken]
        others += [] if self.is_roster else newcomers
        near_names, warnings = NearNames(known.player.name for known in others if newcomers), []
        for new in newcomers if others else ():
            first = firsts[new]
            alike = dict.fromkeys(
                known for name in near_names(new.player.name) for known in self._people_named(name)
            )
            rivals = [
                known
                for known in alike
                if not sittings[known] & sittings[new]
                and not (first.person.reference and known in self._references)
                if known.player.pk or (firsts[known].row < first.row and not (known.number and new.number))
            ]
            text = f"{new} is new. Did you mean {' or '.join(map(str, rivals[:_MOST_SUGGESTED]))}?"
            if rivals and accept:
                warnings.append(Problem("near_match", text, first.row, self.headings.get("name")))
            elif rivals and self.is_roster:
                self._ask_who(first, "near_match", text, [] if new.number else rivals)
            elif rivals:
                cause = f"{text} Correct it, or if this is someone else, import with `accept_new_names`."
                self._refuse(first, "name", "near_match", cause)
        return warnings

    def _may_be(self, known: Known, person: Person) -> bool:
        """Return False if their references or their numbers differ, which always means two people.

        Leading zeros are ignored, since spreadsheets drop them, unless `known` came from or was matched to
        another row of this file.
        """
        references = {person.reference.casefold(), self._references.get(known, "")} - {""}
        if known.player.pk and known not in self._taken:
            references = {each.lstrip("#0") for each in references}
        return len(references) < 2 and len({person.number, known.number} - {None}) < 2

    def _claim(self, known: Known, mention: Mention) -> bool:
        """Remember that the row's number, reference and e-mail mean this person.

        If an earlier row of the roster named the same person, refuse this row and return False.
        """
        if self.is_roster and (first := self._taken.setdefault(known, mention)) is not mention:
            self._refuse(mention, "name", "duplicate_name", f"Row {first.row} is {known} too. Leave one out.")
            return False
        if mention.person.number:
            self._by_number[mention.person.number] = known
        self._index(known, mention.person.reference, mention.person.email)
        return True

    def _index(self, known: Known, reference: str, email: str) -> None:
        if reference:
            self._by_reference[reference.casefold()], self._references[known] = known, reference.casefold()
        if email:
            self._by_email[email.casefold()].append(known)

    def _people_with_address(self, person: Person) -> list[Known]:
        return self._by_email.get(person.email.casefold(), [])[:_MOST_COMPARED]

    def _people_named(self, name: str) -> list[Known]:
        stored = self.directory.named(name) or self._by_spoken_name.get(_first_name_first(name), [])
        return [*stored, *self._newcomers.get(name_key(name), [])[-_MOST_COMPARED:]]

    def _newcomer(self, person: Person) -> Known:
        known = Known(Player(name=person.name), person.number)
        self._newcomers[name_key(person.name)].append(known)
        return known

    def _refuse(self, mention: Mention, column: str, code: str, cause: str) -> Known | None:
        self.problems.append(Problem(code, cause, mention.row, self.headings.get(column)))
        return None


def _first_name_first(name: str) -> str:
    """Return a key that is the same for "Lee, Ann" and "Ann Lee"."""
    surname, _, first = name.partition(",")
    return name_key(f"{first} {surname}")
