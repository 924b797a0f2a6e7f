"""The people whom a tournament can name: its club's members, and whoever has entered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Value

from games.accounts.models import Player
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import name_key
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament


@dataclass(eq=False)
class Known:
    """A member of the club, an entrant, or both."""

    player: Player
    number: int | None
    member: Member | None = None
    entry: Entry | None = None

    def __str__(self) -> str:
        return f"{self.player.name} (number {self.number})" if self.number else self.player.name

    @property
    def email(self) -> str:
        return self.member.email if self.member else ""

    @property
    def reference(self) -> str:
        return self.member.reference if self.member else ""


class Directory:
    """Finds a club's members, and any tournament's entrants, by name or by number."""

    def __init__(self, of: Tournament | Club) -> None:
        members = Member.objects.filter(club=of.pk if isinstance(of, Club) else of.club_id).select_related(
            "player"
        )
        people = {member.player_id: Known(member.player, member.number, member) for member in members}
        for entry in () if isinstance(of, Club) else of.entries.select_related("player"):
            people.setdefault(entry.player_id, Known(entry.player, entry.number)).entry = entry
        self.people = list(people.values())
        self.by_number = {known.number: known for known in self.people if known.number}
        self._by_name: defaultdict[str, list[Known]] = defaultdict(list)
        for known in self.people:
            for key in {name_key(name) for name in (known.player.name, known.player.handle) if name}:
                self._by_name[key].append(known)

    def named(self, name: str) -> list[Known]:
        """Return everyone who has this name or handle."""
        return self._by_name.get(name_key(name), [])


@dataclass(frozen=True)
class Names:
    """These numbers and names tell a tournament's players apart, by player id.

    Both mappings are empty for a stranger.
    """

    numbers: dict[int, int] = field(default_factory=dict)
    namesakes: dict[int, str] = field(default_factory=dict)
    """This holds the name and number of each player whose name is shared in the club or among the entries."""

    def of(self, player: Player) -> str:
        return self.namesakes.get(player.pk, player.name)


def names_in(tournament: Tournament) -> Names:
    """Return each player's number, and the names to show for players who share a name."""
    entries = tournament.entries.order_by()
    rows: list[tuple[int, str, int | None]]
    if tournament.club_id:
        members = Member.objects.filter(club=tournament.club_id).order_by()
        unnumbered = entries.values_list("player", "player__name", Value(0))
        rows = list(members.values_list("player", "player__name", "number").union(unnumbered))
    else:
        rows = list(entries.values_list("player", "player__name", "number"))
    names = {player: name for player, name, _ in rows}
    numbers = {player: number for player, _, number in rows if number}
    count = Counter(map(name_key, names.values()))
    shared = [player for player in numbers if count[name_key(names[player])] > 1]
    return Names(numbers, {player: f"{names[player]} ({numbers[player]})" for player in shared})


def numbers_in(tournament: Tournament) -> dict[int, int]:
    """Return the club's numbers by player id or, without a club, the tournament's own."""
    return names_in(tournament).numbers
