import json
import zlib

from django.db import models
from django.utils import timezone

from bots.review.evaluation.match import MatchReview
from games.play.models.match import Match
from games.play.models.seat import Seat


class Review(models.Model):
    """A review holds what each decision of a finished match was worth.

    It names nobody, so players' names may change.
    """

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="review")
    packed = models.BinaryField(
        blank=True, help_text="JSON, deflated to a tenth of its size. Empty if the review failed."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Review of {self.match}"

    @property
    def document(self) -> MatchReview | None:
        return json.loads(zlib.decompress(self.packed)) if self.packed else None

    @document.setter
    def document(self, document: MatchReview) -> None:
        self.packed = zlib.compress(json.dumps(document, separators=(",", ":")).encode())


class SeatReview(models.Model):
    """A row copies one seat's summary from the review, so that figures over many matches are cheap."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="review")
    summary = models.JSONField()
    rough = models.BooleanField()

    def __str__(self) -> str:
        return f"Review of {self.seat}"


class ReviewMark(models.Model):
    """A single row that records how far the sweep has looked for matches to review."""

    ended_at = models.DateTimeField(help_text="Every match that ended before this has been looked at.")

    def __str__(self) -> str:
        return f"Looked as far as {self.ended_at}"
