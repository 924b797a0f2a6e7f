from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def name_webhooks(apps: Any, schema_editor: Any) -> None:
    apps.get_model("bots", "Version").objects.exclude(url="").update(kind="webhook")


class Migration(migrations.Migration):
    dependencies = [("bots", "0001_initial"), ("games", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="OwedAnalysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                ("due_at", models.DateTimeField(help_text="When a worker may next take it.")),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="owed_analyses",
                        to="games.match",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "owed analyses",
                "indexes": [models.Index(fields=["kind", "due_at"], name="analysis_due")],
                "constraints": [models.UniqueConstraint(fields=("match", "kind"), name="analysis_owed_once")],
            },
        ),
        migrations.AddField(
            model_name="version",
            name="kind",
            field=models.CharField(
                default="polling", help_text="Its name in the registry of kinds.", max_length=20
            ),
            preserve_default=False,
        ),
        migrations.RunPython(name_webhooks, migrations.RunPython.noop),
    ]
