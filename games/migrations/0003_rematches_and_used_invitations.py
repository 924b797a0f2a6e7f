from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("games", "0002_hidden_and_frozen_matches"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="series",
            field=models.UUIDField(
                blank=True,
                editable=False,
                help_text="Of a rematch: the match that began the series.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="used_invitation",
            field=models.CharField(
                blank=True,
                editable=False,
                help_text="Kept so that a second visit can be explained.",
                max_length=32,
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("series__isnull", False)), fields=["series"], name="match_in_series"
            ),
        ),
    ]
