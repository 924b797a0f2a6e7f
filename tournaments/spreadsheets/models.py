from django.db import models
from django.utils import timezone

from tournaments.clubs.models.club import Club


class ImportChoices(models.Model):
    """How a club's director last chose to read a file with certain headings."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="import_choices", db_index=False)
    signature = models.CharField(max_length=64, help_text="A digest of the kind of file and its headings.")
    columns = models.JSONField(help_text="By column letter, a field or `ignore`.")
    encoding = models.CharField(max_length=20, blank=True)
    answers = models.JSONField(default=dict, help_text="By a digest of what was asked, the answer.")
    chosen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "import choices"
        constraints = [
            models.UniqueConstraint(fields=["club", "signature"], name="import_choices_once_per_headings")
        ]

    def __str__(self) -> str:
        return ", ".join(f"{letter}: {field}" for letter, field in self.columns.items())
