from typing import Any

from django.db import migrations, models
from django.db.models import Q

NAMES = ("Deleted player", "Deleted bot")


def flag_deleted_players(apps: Any, schema_editor: Any) -> None:
    # A ban masks a player's name, and keeps the real one.
    named = Q(name__in=NAMES) | Q(ban__name__in=NAMES)
    apps.get_model("accounts", "Player").objects.filter(named, user=None, handle=None).update(is_deleted=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_restored_keys")]

    operations = [
        migrations.AddField(
            model_name="player",
            name="is_deleted",
            field=models.BooleanField(default=False, help_text="Its account or bot was deleted, or merged."),
        ),
        migrations.RunPython(flag_deleted_players, migrations.RunPython.noop),
    ]
