"""Choosing club numbers for newcomers."""

from collections.abc import Iterable, Iterator

from tournaments.clubs.limits import MAX_CLUB_NUMBER
from tournaments.clubs.models.club import Club


def numbers_given(club: Club) -> list[int | None]:
    """Return every number that a member has or had, so that no such number goes to someone new."""
    return [
        *club.members.values_list("number", flat=True),
        *club.former_members.values_list("number", flat=True),
    ]


def free_numbers(taken: Iterable[int | None]) -> Iterator[int]:
    """Yield unused numbers, those above the highest first, so that a leaver's number is not soon reused."""
    held = {number for number in taken if number}
    yield from range(max(held, default=0) + 1, MAX_CLUB_NUMBER + 1)
    yield from (number for number in range(1, max(held, default=0)) if number not in held)
