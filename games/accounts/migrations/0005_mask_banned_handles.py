import secrets
from typing import Any

from django.db import migrations


def mask_handles(apps: Any, schema_editor: Any) -> None:
    for ban in (
        apps.get_model("accounts", "Ban").objects.exclude(player__handle=None).select_related("player")
    ):
        ban.handle, ban.player.handle = ban.player.handle, f"banned-{secrets.token_hex(5)}"
        ban.save()
        ban.player.save()


def unmask_handles(apps: Any, schema_editor: Any) -> None:
    for ban in apps.get_model("accounts", "Ban").objects.exclude(handle="").select_related("player"):
        ban.player.handle = ban.handle
        ban.player.save()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_banned_handles")]

    operations = [migrations.RunPython(mask_handles, unmask_handles)]
