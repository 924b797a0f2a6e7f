from typing import Any

from django.db import migrations


def keep_clubs_public(apps: Any, schema_editor: Any) -> None:
    """Mark each club as public, and each members-only event as chosen, so that both stay as they are."""
    apps.get_model("tournaments", "Club").objects.update(is_public=True)
    for name in ("Tournament", "Season", "Schedule"):
        apps.get_model("tournaments", name).objects.filter(visibility="members").update(kept_private=True)


def keep_former_members_out(apps: Any, schema_editor: Any) -> None:
    """Count every former member as removed, since nothing records who left of their own accord."""
    former = apps.get_model("tournaments", "FormerMember").objects.filter(player__user__isnull=False)
    for each in former.select_related("club"):
        each.club.removed.add(each.player_id)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0011_private_clubs")]

    operations = [
        migrations.RunPython(keep_clubs_public, migrations.RunPython.noop),
        migrations.RunPython(keep_former_members_out, migrations.RunPython.noop),
    ]
