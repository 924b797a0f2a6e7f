import uuid
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player, Token
from games.web.outbound.addresses import URL_LENGTH

TITLE_LENGTH = 200
TEXT_LENGTH = 1000


class Topic(models.TextChoices):
    TURN = "turn", "Your turn in a slow match"
    INVITATION = "invitation", "An invitation to play"
    NIGHT = "night", "A club night coming up"
    RESULTS = "results", "Results"
    UNCLOSED_NIGHT = "unclosed_night", "A night of yours that was never closed"
    LADDER = "ladder", "Your bot’s new place on the ladder"
    FAILED_CHECK = "failed_check", "Your bot failing a check"
    SUSPENSION = "suspension", "Your bot being suspended"


TEST_TOPIC = "test"
"""The topic of a test message, which is in nobody's list and cannot be turned off."""
GROUP_TOPICS = (Topic.NIGHT, Topic.RESULTS)
"""The topics that a group sends to all its members."""


class Notification(models.Model):
    """A notification is a message for one player, or for a group's webhooks.

    A group is a key chosen by a higher feature, such as `club 12`.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(
        Player,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="notifications",
        help_text="Empty if it is for the group's webhooks.",
    )
    group = models.CharField(max_length=40, blank=True, help_text="The group that it comes from, if any.")
    topic = models.CharField(max_length=20, choices=Topic)
    title = models.CharField(max_length=TITLE_LENGTH)
    text = models.TextField(blank=True)
    path = models.CharField(max_length=500, help_text="The page that it leads to.")
    actions = models.JSONField(default=list, blank=True, help_text="Links such as yes and no.")
    mentions = models.ManyToManyField(
        Player, related_name="mentioned_in", blank=True, help_text="It is deleted if one of them is."
    )
    subject = models.CharField(max_length=100, blank=True, help_text="It replaces older ones about this.")
    key = models.CharField(max_length=100, blank=True, help_text="Nobody is told the same key twice.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    read_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [models.Index(fields=["topic", "subject"], name="notification_by_subject")]
        constraints = [
            models.UniqueConstraint(
                fields=["player", "key"], condition=~Q(key=""), name="notification_once_per_player"
            ),
            models.UniqueConstraint(
                fields=["group", "key"],
                condition=~Q(key="") & Q(player=None),
                name="notification_once_per_group",
            ),
        ]

    def __str__(self) -> str:
        return self.title


class Destination(models.Model):
    """A destination is a browser, an e-mail address or a webhook to which notifications are sent.

    It belongs to a player or to a group. A destination that has both is a member's address from that group's
    roster, and gets only that group's notifications.
    """

    class Kind(models.TextChoices):
        PUSH = "push"
        EMAIL = "email", "E-mail"
        WEBHOOK = "webhook"

    class Status(models.TextChoices):
        NEW = "new", "A request to confirm is about to be sent"
        UNCONFIRMED = "unconfirmed", "Waiting to be confirmed"
        ACTIVE = "active", "On"
        UNSUBSCRIBED = "unsubscribed"
        DROPPED = "dropped", "Stopped, because it could not be reached"

    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="destinations")
    group = models.CharField(max_length=40, blank=True, db_index=True)
    link = models.ForeignKey(
        Token,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="The private link whose holder added it. Revoking the link stops it.",
    )
    kind = models.CharField(max_length=8, choices=Kind)
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    address = models.CharField(max_length=URL_LENGTH, help_text="A URL or an e-mail address.")
    name = models.CharField(max_length=100, blank=True, help_text="A browser's, or the roster's club's.")
    secret = models.CharField(
        max_length=64,
        db_index=True,
        help_text="Signs a webhook, encrypts a push, or is in an e-mail's links.",
    )
    public_key = models.CharField(max_length=100, blank=True, help_text="A browser's.")
    origin = models.CharField(max_length=300, help_text="The site's address when it was added.")
    muted = models.JSONField(default=list, blank=True, help_text="The topics that it does not get.")
    created_at = models.DateTimeField(default=timezone.now)

    wait_until = models.DateTimeField(
        default=timezone.now, help_text="Until then a worker holds it, or it rests after a message."
    )
    failures = models.PositiveSmallIntegerField(default=0, help_text="Since the last success.")
    last_error = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["wait_until"], condition=Q(status="new"), name="destination_new")]
        constraints = [
            models.CheckConstraint(
                condition=Q(player__isnull=False) | ~Q(group=""), name="destination_has_an_owner"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def possible_topics(self) -> list[Topic]:
        return list(GROUP_TOPICS if self.group else Topic)

    @property
    def topics(self) -> list[Topic]:
        return [topic for topic in self.possible_topics if topic not in self.muted]

    @property
    def choices(self) -> dict[str, bool]:
        return {topic.value: topic not in self.muted for topic in self.possible_topics}

    @property
    def shown_address(self) -> str:
        """Return an e-mail address, or only the host of a URL, since the rest of it is a secret."""
        return self.address if self.kind == Destination.Kind.EMAIL else urlsplit(self.address).hostname or ""

    @property
    def signing_secret(self) -> str | None:
        return self.secret if self.kind == Destination.Kind.WEBHOOK else None

    @property
    def site_url(self) -> str:
        return settings.PUBLIC_URL or self.origin


class Delivery(models.Model):
    """A delivery records that a notification has yet to be sent to a destination."""

    notification = models.ForeignKey(Notification, models.CASCADE, related_name="deliveries")
    destination = models.ForeignKey(Destination, models.CASCADE, related_name="deliveries")

    class Meta:
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
