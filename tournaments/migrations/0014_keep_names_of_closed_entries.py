from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Q, Subquery


def keep_names(apps: Any, schema_editor: Any) -> None:
    """Give each closed entry its bot's and owner's present names, and the number of an owner who has left."""
    entries, players = apps.get_model("tournaments", "Entry"), apps.get_model("accounts", "Player")
    members, leavers = (apps.get_model("tournaments", name).objects for name in ("Member", "FormerMember"))
    closed = entries.objects.filter(
        Q(frozen=True) | Q(tournament__club__isnull=False, tournament__started_at__isnull=False),
        tournament__kind="arena",
        player__owner__isnull=False,
    )
    bot = players.objects.filter(pk=OuterRef("player"))
    closed.filter(player__owner__handle__isnull=False, player__ban=None).update(
        bot_name=Subquery(bot.values("name")), owner_name=Subquery(bot.values("owner__name"))
    )
    for leaver in leavers.exclude(player=None).exclude(number=None):
        if not members.filter(club=leaver.club_id, player=leaver.player_id).exists():
            theirs = closed.filter(tournament__club=leaver.club_id, player__owner=leaver.player_id)
            theirs.filter(created_at__lt=leaver.left_at).update(owner_number=leaver.number)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0013_names_kept_for_marks")]

    operations = [migrations.RunPython(keep_names, migrations.RunPython.noop)]
