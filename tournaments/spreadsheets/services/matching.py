"""Decides who each name in a file is. It suggests a near match, and never assumes one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from games.accounts.models import Player
from tournaments.clubs.names import NearNames, name_key
from tournaments.events.queries.people import Directory, Known
from tournaments.spreadsheets.formats import Person, Problem, SheetError

_MOST_SUGGESTED = 3


@dataclass(frozen=True)
class Mention:
    """Two names in one sitting are two people, however alike. A roster is all one sitting."""

    row: int
    person: Person
    sitting: int | None = 0
    email: str = ""


class Matcher:
    """`people` has who each mention is, and `found` the same by row. A newcomer's player is not saved yet."""

    def __init__(self, directory: Directory, headings: dict[str, str], *, prefer_entrants: bool) -> None:
        self.directory = directory
        self.headings = headings
        self.prefer_entrants = prefer_entrants
        self.found: dict[int, Known] = {}
        self.people: dict[Mention, Known] = {}
        self.problems: list[Problem] = []
        self._by_number = dict(directory.by_number)
        self._newcomers: defaultdict[str, list[Known]] = defaultdict(list)
        self._emails: dict[Known, str] = {}
        self._doubted: set[Person] = set()

    def match(self, mentions: Sequence[Mention], *, accept_new_names: bool) -> list[Problem]:
        """Raises `SheetError`, or returns the near matches that the caller chose to accept as new people."""
        firsts: dict[tuple[Person, str], Mention] = {}
        for mention in mentions:
            firsts.setdefault((mention.person, mention.email), mention)
        settled = {}
        for mention in sorted(firsts.values(), key=self._surest_first):
            if known := self._numbered(mention) if mention.person.number else self._named(mention):
                settled[mention.person, mention.email] = known
                if mention.email:
                    self._emails[known] = mention.email.casefold()
        for mention in mentions:
            if known := settled.get((mention.person, mention.email)):
                self.found[mention.row] = self.people[mention] = known
        near = self._near_matches()
        if self.problems or (near and not accept_new_names):
            raise SheetError(self.problems + ([] if accept_new_names else near))
        return near

    def _surest_first(self, mention: Mention) -> tuple[bool, bool, bool]:
        email = mention.email.casefold()
        known_email = any(
            known.email.casefold() == email for known in self.directory.named(mention.person.name)
        )
        return not mention.person.number, not mention.person.name, not (email and known_email)

    def _numbered(self, mention: Mention) -> Known | None:
        name, number = mention.person.name, mention.person.number or 0
        if holder := self._by_number.get(number):
            if not name or holder in self._bearers(name):
                return holder
            cause = f"Number {number} is {holder.player.name}, not {name}. Correct the name or the number."
            return self._doubt(mention, "number", "number_taken", cause)
        if not name:
            return self._doubt(
                mention, "number", "unknown_number", f"Nobody has number {number}. Add the name."
            )
        unnumbered = [known for known in self.directory.named(name) if known.number is None]
        self._by_number[number] = unnumbered[0] if len(unnumbered) == 1 else self._newcomer(mention)
        return self._by_number[number]

    def _named(self, mention: Mention) -> Known | None:
        bearers, email = self._bearers(mention.person.name), mention.email.casefold()
        if email:
            bearers = [known for known in bearers if self._emails.get(known, email) == email]
            bearers = [known for known in bearers if known.email.casefold() == email] or bearers
        if self.prefer_entrants:
            bearers = [known for known in bearers if known.entry or not known.player.pk] or bearers
        if len(bearers) > 1:
            cause = f"This could be {' or '.join(map(str, bearers[:_MOST_SUGGESTED]))}. Give the number."
            return self._doubt(mention, "name", "ambiguous_name", cause)
        return bearers[0] if bearers else self._newcomer(mention)

    def _near_matches(self) -> list[Problem]:
        sittings: defaultdict[Known, set[int | None]] = defaultdict(set)
        first_rows: dict[Known, int] = {}
        for mention, known in self.people.items():
            sittings[known].add(mention.sitting)
            first_rows.setdefault(known, mention.row)
        newcomers = [known for known in first_rows if not known.player.pk]
        if not newcomers:
            return []
        near_names = NearNames(known.player.name for known in (*self.directory.people, *newcomers))
        problems = []
        for new in newcomers:
            alike = dict.fromkeys(
                known for name in near_names(new.player.name) for known in self._bearers(name)
            )
            rivals = [
                known
                for known in alike
                if not sittings[known] & sittings[new]
                and (
                    known.player.pk
                    or (first_rows[known] < first_rows[new] and not (known.number and new.number))
                )
            ]
            if rivals:
                cause = (
                    f"{new} is new. Did you mean {' or '.join(map(str, rivals[:_MOST_SUGGESTED]))}? "
                    "Correct it, or if this is someone else, import with `accept_new_names`."
                )
                problems.append(Problem("near_match", cause, first_rows[new], self.headings.get("name")))
        return problems

    def _bearers(self, name: str) -> list[Known]:
        return [*self.directory.named(name), *self._newcomers.get(name_key(name), ())]

    def _newcomer(self, mention: Mention) -> Known:
        known = Known(Player(name=mention.person.name), mention.person.number)
        self._newcomers[name_key(mention.person.name)].append(known)
        return known

    def _doubt(self, mention: Mention, column: str, code: str, cause: str) -> Known | None:
        """Said once for each person, though a results file names them on many rows."""
        if mention.person not in self._doubted:
            self._doubted.add(mention.person)
            self.problems.append(Problem(code, cause, mention.row, self.headings.get(column)))
        return None
