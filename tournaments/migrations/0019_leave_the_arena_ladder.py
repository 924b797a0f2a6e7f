from typing import Any

from django.db import migrations


def leave_the_arena_ladder(apps: Any, schema_editor: Any) -> None:
    """Keep off the new ladder each upload that the old one never rated, and drop the old one's sums."""
    sums = apps.get_model("tournaments", "Tally").objects.filter(ladder__isnull=False)
    uploads = apps.get_model("bots", "Bot").objects.filter(current__kind="upload", on_ladder=None)
    uploads.exclude(pk__in=sums.values("player")).update(on_ladder=False)
    sums.delete()
    apps.get_model("games", "Heartbeat").objects.filter(name__startswith="ladder ").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0008_on_ladder_and_going_back"),
        ("tournaments", "0018_daily_deals_and_open_seats"),
    ]

    operations = [migrations.RunPython(leave_the_arena_ladder, migrations.RunPython.noop)]
