"""Whose each bot in the standings is, and which code it played, as marks need them."""

from collections.abc import Iterable

from bots.models import Version
from tournaments.models import Member, Season, Tournament
from tournaments.standings.rows import Row


def add_owners(rows: Iterable[Row], event: Tournament | Season, *, with_emails: bool) -> None:
    """A bot takes its owner's club number and e-mail address."""
    rows = [row for row in rows if row.player.owner_id]
    if not rows:
        return
    found = Member.objects.filter(club=event.club_id).values_list("player", "number", "email")
    members = {player: (number, email) for player, number, email in found} if event.club_id else {}
    # In rising order, so that a bot's row for all its versions gets the last that played.
    played = sorted(event.tallies.exclude(version=0).values_list("player", "version"))
    latest = dict(played)
    uploads = Version.objects.filter(bot__in=latest, bundle__isnull=False)
    hashes = {(bot, number): digest for bot, number, digest in uploads.values_list("bot", "number", "bundle")}
    for row in rows:
        row.number, email = members.get(row.player.owner_id or 0, (None, ""))
        row.email = email if with_emails and email else None
        row.version_hash = hashes.get((row.player.pk, row.version or latest.get(row.player.pk, 0)))
