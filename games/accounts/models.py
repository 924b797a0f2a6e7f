from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

HANDLE_LENGTH = 30
HANDLE_PATTERN = rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{HANDLE_LENGTH - 1}}}"
NAME_LENGTH = 100

validate_handle = RegexValidator(
    rf"\A{HANDLE_PATTERN}\Z",
    f"A handle is up to {HANDLE_LENGTH} letters, digits, hyphens and underscores, "
    "and starts with a letter or digit.",
)


class UserManager(DjangoUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractUser):
    """A user holds the credentials for signing in. Other models refer to the user's Player instead."""

    username = models.CharField("handle", max_length=HANDLE_LENGTH, unique=True, validators=[validate_handle])
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]

    objects: ClassVar[UserManager] = UserManager()

    def save(self, *args: Any, **kwargs: Any) -> None:
        adding = self._state.adding
        with transaction.atomic():
            super().save(*args, **kwargs)
            if adding:  # This is done here so that `createsuperuser` makes a player too.
                Player.objects.create(user=self, handle=self.username, name=self.username)

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username


class PlayerQuerySet(models.QuerySet["Player"]):
    def with_handle(self, *handles: str) -> "PlayerQuerySet":
        """Filter by handle, ignoring case."""
        return self.alias(folded=Lower("handle")).filter(folded__in=[handle.lower() for handle in handles])


class Player(models.Model):
    """A player is anyone who can hold a seat, and is the actor in every service.

    A player's row may be anonymised, but is never deleted.
    """

    class Kind(models.TextChoices):
        PERSON = "person"
        GUEST = "guest"
        BOT = "bot"
        HOUSE = "house", "House bot"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PERSON)
    handle = models.CharField(  # noqa: DJ001
        max_length=HANDLE_LENGTH,
        null=True,
        blank=True,
        help_text="Empty for a club member without an account.",
    )
    name = models.CharField(max_length=NAME_LENGTH)
    user = models.OneToOneField(User, models.PROTECT, null=True, blank=True, related_name="player")
    owner = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="owned", help_text="A bot's author."
    )
    created_at = models.DateTimeField(default=timezone.now)
    is_deleted = models.BooleanField(default=False, help_text="Its account or bot was deleted, or merged.")

    objects = PlayerQuerySet.as_manager()

    reads_only = False
    """True if the caller used a read-only token, which carries none of the player's permissions."""

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("handle"), name="player_handle_unique"),
            models.CheckConstraint(
                condition=Q(kind="bot", owner__isnull=False) | (~Q(kind="bot") & Q(owner__isnull=True)),
                name="player_owned_if_bot",
            ),
        ]

    def __str__(self) -> str:
        return self.handle or self.name

    @property
    def is_human(self) -> bool:
        return self.kind in (Player.Kind.PERSON, Player.Kind.GUEST)

    @property
    def has_account(self) -> bool:
        """Return False for guests, bots, and club members who have only a private link."""
        return self.kind == Player.Kind.PERSON and self.user_id is not None

    @property
    def is_admin(self) -> bool:
        return not self.reads_only and self.user is not None and self.user.is_superuser

    @property
    def allowance_key(self) -> str:
        """Return the key under which this player's limits are counted. A bot uses its owner's."""
        return f"player {self.owner_id or self.pk}"

    def speaks_for(self, other: "Player") -> bool:
        """Return whether `other` is this player or one of their bots."""
        return self.pk in (other.pk, other.owner_id)


class Ban(models.Model):
    """A ban marks an account that the operator has shut out, or one of that account's bots."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="ban")
    name = models.CharField(max_length=NAME_LENGTH, help_text="Its own, which is masked meanwhile.")
    handle = models.CharField(max_length=HANDLE_LENGTH, blank=True, help_text="Its own, likewise.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Ban of {self.player}"


class Token(models.Model):
    """A token is a secret that identifies its bearer. Only its hash is stored."""

    class Kind(models.TextChoices):
        API = "api", "API token"
        LINK = "link", "Private link"
        READ = "read", "Read-only token"

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.API)
    name = models.CharField(max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField(max_length=10, editable=False, help_text="Enough to tell tokens apart.")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"

    @property
    def read_only(self) -> bool:
        return self.kind == Token.Kind.READ


class Usage(models.Model):
    """A row records one use of a throttled action.

    Uses are kept in the database, so that every process sees the same count.
    """

    key = models.CharField(max_length=64, help_text="A keyed hash of what was used and by whom.")
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["key", "expires_at"], name="usage_by_key")]

    def __str__(self) -> str:
        return self.key


class RestoredKey(models.Model):
    """A restored key came with a backup, and replaces the key derived from this site's secret key."""

    purpose = models.CharField(max_length=32, primary_key=True)
    key = models.CharField(max_length=64, editable=False)

    def __str__(self) -> str:
        return self.purpose
