"""The owner of each bot in the standings, and the code that it played, which a teacher needs for marking."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, Max, OuterRef, Subquery

from bots.kinds import KINDS
from bots.workshop.models.bot import Version
from tournaments.clubs.models.club import Member
from tournaments.events.models.entry import Entry
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.queries.rows import Row

NOT_FROZEN = (
    "Not frozen: it ran on its owner's machine, where its code could change and its scores were seen."
)


def add_owners(rows: Iterable[Row], event: Tournament | Season, *, with_emails: bool) -> None:
    """Give each bot's row its owner's club number and the hash of its code.

    With `with_emails`, which is for directors, also add the owner's address and reference, and the names as
    they were at the deadline.
    """
    rows = [row for row in rows if row.player.owner_id]
    if not rows:
        return
    found = Member.objects.filter(club=event.club_id).values_list("player", "number", "email", "reference")
    members = {each[0]: each[1:] for each in found} if event.club_id else {}
    # Sort by version, so that a bot's row for all its versions gets the last version that played.
    uploaded = Version.objects.filter(bot=OuterRef("player"), number=OuterRef("version")).values("bundle")
    tallies = event.tallies.exclude(version=0).order_by("version")
    played = list(tallies.values_list("player", "version", Subquery(uploaded)))
    latest = {bot: number for bot, number, _ in played}
    hashes = {(bot, number): digest for bot, number, digest in played}
    for row in rows:
        row.number, email, reference = members.get(row.player.owner_id or 0, (None, "", ""))
        if with_emails:
            row.email, row.reference = email or None, reference or None
        row.version_hash = hashes.get((row.player.pk, row.version or latest.get(row.player.pk, 0)))
    if with_emails:
        _use_details_at_deadline(rows, event)
        arenas = event.tournaments.all() if isinstance(event, Season) else [event]
        remote = played_remotely([arena for arena in arenas if arena.is_contest])
        for row in rows:
            row.warning = NOT_FROZEN if row.player.pk in remote else None


def played_remotely(arenas: Sequence[Tournament]) -> set[int]:
    """Return the ids of the bots that played any match of these arenas from their owners' machines."""
    remote = [name for name, kind in KINDS.items() if kind.remote]
    played = Tally.objects.filter(tournament__in=arenas, player=OuterRef("bot"), version=OuterRef("number"))
    entered = Entry.objects.filter(tournament__in=arenas).values("player")
    versions = Version.objects.filter(Exists(played), bot__in=entered, kind__in=remote)
    return set(versions.values_list("bot", flat=True))


def _use_details_at_deadline(rows: list[Row], event: Tournament | Season) -> None:
    """Show the names and numbers that the entries stored. A season uses each bot's latest entry.

    Only the rows' own copies of their players change, and nothing is saved.
    """
    entries = Entry.objects.filter(
        **{"tournament__season" if isinstance(event, Season) else "tournament": event}
    )
    latest = entries.order_by().values("player").annotate(last=Max("pk")).values("last")
    columns = (
        "player",
        "player__ban",
        "bot_name",
        "owner_name",
        "owner_number",
        "owner_email",
        "owner_reference",
    )
    kept = {player: rest for player, *rest in Entry.objects.filter(pk__in=latest).values_list(*columns)}
    for row in rows:
        if row.player.pk in kept and (owner := row.player.owner):
            ban, bot_name, owner_name, number, email, reference = kept[row.player.pk]
            if owner_name and not ban:
                row.player.name, owner.name = bot_name, owner_name
            if number:
                row.number, row.email, row.reference = number, email or None, reference or None
