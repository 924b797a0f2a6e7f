from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from games.accounts.models import Player
from tournaments.clubs.models.club import Club, Member


class JoiningLinkQuerySet(models.QuerySet["JoiningLink"]):
    def live(self) -> "JoiningLinkQuerySet":
        return self.filter(revoked_at=None, expires_at__gt=timezone.now(), uses__lt=F("max_uses"))


class JoiningLink(models.Model):
    """A joining link is a secret that makes whoever uses it a member of a club. Only its hash is kept."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="joining_links")
    member = models.ForeignKey(
        Member,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="joining_links",
        help_text="The one whose place it gives. Empty for a link that anyone may use.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    max_uses = models.PositiveIntegerField()
    uses = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    created_by = models.ForeignKey(Player, models.PROTECT, related_name="joining_links")
    created_at = models.DateTimeField(default=timezone.now)

    objects = JoiningLinkQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="joining_link_not_overused")
        ]

    def __str__(self) -> str:
        return f"Joining link to {self.club}"

    @property
    def status(self) -> str:
        if self.revoked_at:
            return "revoked"
        if self.uses >= self.max_uses:
            return "used"
        return "expired" if self.expires_at <= timezone.now() else "live"
