from typing import Any

from django.db import migrations


def find_former_members(apps: Any, schema_editor: Any) -> None:
    """Whoever played for a club with no account, and is not in it, was removed. Their number went with them."""
    former = apps.get_model("tournaments", "FormerMember")
    entries = apps.get_model("tournaments", "Entry").objects.filter(
        tournament__club__isnull=False, player__handle=None, player__kind="person", player__memberships=None
    )
    pairs = (
        entries.exclude(player__name="Deleted player").order_by().values_list("tournament__club", "player")
    )
    former.objects.bulk_create(former(club_id=club, player_id=player) for club, player in pairs.distinct())


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0005_disputes_swaps_and_finals")]

    operations = [migrations.RunPython(find_former_members, migrations.RunPython.noop)]
