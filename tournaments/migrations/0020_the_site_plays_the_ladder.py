import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_deleted_players"),
        ("games", "0011_spare_lane"),
        ("tournaments", "0019_leave_the_arena_ladder"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ladder",
            fields=[
                ("preset", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "held_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Until then, no worker takes it."
                    ),
                ),
                (
                    "trios_fitted",
                    models.PositiveIntegerField(default=0, help_text="How many the ratings were made from."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("preset", models.CharField(max_length=40)),
                ("version", models.PositiveIntegerField(help_text="A house bot's is 0.")),
                ("value", models.FloatField(blank=True, null=True)),
                ("margin", models.FloatField(blank=True, null=True)),
                ("matches", models.PositiveIntegerField(default=0)),
                ("rounds", models.PositiveIntegerField(default=0)),
                ("points", models.IntegerField(default=0)),
                ("fault_points", models.IntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                (
                    "play_to",
                    models.PositiveIntegerField(default=0, help_text="It plays at least this many matches."),
                ),
                (
                    "placed_at",
                    models.DateTimeField(blank=True, help_text="When it first had a place.", null=True),
                ),
                (
                    "undefended_since",
                    models.DateTimeField(
                        blank=True,
                        help_text="When it stopped playing. It is cleared once it is settled again.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trio",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("preset", models.CharField(max_length=40)),
                (
                    "lineup",
                    models.JSONField(
                        help_text="A player's id and a version's number for each seat of the first match."
                    ),
                ),
                ("duplicate", models.BooleanField()),
                (
                    "rounds",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="0 until it ends, or if it was set aside."
                    ),
                ),
                (
                    "scores",
                    models.JSONField(
                        default=list, help_text="Points, fault points and wins, in the lineup's order."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(blank=True, db_index=True, null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.DeleteModel(
            name="LadderFit",
        ),
        migrations.RemoveConstraint(
            model_name="tally",
            name="tally_once_per_ladder",
        ),
        migrations.RemoveConstraint(
            model_name="tally",
            name="tally_has_one_scope",
        ),
        migrations.RemoveField(
            model_name="result",
            name="rated",
        ),
        migrations.RemoveField(
            model_name="result",
            name="stand_in_points",
        ),
        migrations.RemoveField(
            model_name="tally",
            name="ladder",
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("season__isnull", True), ("tournament__isnull", False)),
                    models.Q(("season__isnull", False), ("tournament__isnull", True)),
                    _connector="OR",
                ),
                name="tally_has_one_scope",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="ratings", to="accounts.player"
            ),
        ),
        migrations.AddField(
            model_name="trio",
            name="account",
            field=models.ForeignKey(
                blank=True,
                help_text="Whose share it uses.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.player",
            ),
        ),
        migrations.AddField(
            model_name="trio",
            name="matches",
            field=models.ManyToManyField(
                help_text="Only recent trios keep theirs.", related_name="trios", to="games.match"
            ),
        ),
        migrations.DeleteModel(
            name="Meeting",
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("preset", "player", "version"), name="rating_once_per_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.CheckConstraint(
                condition=models.Q(("value__isnull", False), ("margin__isnull", True), _connector="OR"),
                name="rating_margin_needs_value",
            ),
        ),
    ]
