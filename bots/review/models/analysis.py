from django.db import models

from games.play.models.match import Match


class OwedAnalysis(models.Model):
    """A row records an analysis that a finished match is waiting for. It is deleted when the work is done."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="owed_analyses", db_index=False)
    kind = models.CharField(max_length=10)
    due_at = models.DateTimeField(help_text="When a worker may next take it.")

    class Meta:
        verbose_name_plural = "owed analyses"
        constraints = [models.UniqueConstraint(fields=["match", "kind"], name="analysis_owed_once")]
        indexes = [models.Index(fields=["kind", "due_at"], name="analysis_due")]

    def __str__(self) -> str:
        return f"{self.kind} of {self.match}"
