from typing import Any

from django.db import migrations


def move_to_the_queue(apps: Any, schema_editor: Any) -> None:
    analysis = apps.get_model("bots", "OwedAnalysis")
    owed = apps.get_model("tournaments", "TableMatch").objects.exclude(luck_due_at=None)
    rows = (
        analysis(match_id=pk, kind="luck", due_at=due_at)
        for pk, due_at in owed.values_list("pk", "luck_due_at")
    )
    analysis.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial"), ("bots", "0002_kinds_and_owed_analyses")]

    operations = [migrations.RunPython(move_to_the_queue, migrations.RunPython.noop)]
