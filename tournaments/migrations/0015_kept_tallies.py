from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def drop_new_sums(apps: Any, schema_editor: Any) -> None:
    """Remove the sums that earlier releases cannot read. Going forwards, `update_tallies` adds them."""
    tallies = apps.get_model("tournaments", "Tally").objects
    for pk, sums in list(tallies.filter(sums__has_key="absence").values_list("pk", "sums")):
        for name in ("played", "missed", "missed_points", "absence"):
            del sums[name]
        tallies.filter(pk=pk).update(sums=sums)


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0014_keep_names_of_closed_entries"),
    ]

    operations = [
        migrations.CreateModel(
            name="KeptTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(default=0, help_text="0 sums all of a bot's versions."),
                ),
                ("sums", models.JSONField()),
                (
                    "rank",
                    models.PositiveIntegerField(
                        blank=True, help_text="Orders the season's players.", null=True
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept_tallies",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept_tallies",
                        to="tournaments.season",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "kept tallies",
            },
        ),
        migrations.RunPython(migrations.RunPython.noop, drop_new_sums),
    ]
