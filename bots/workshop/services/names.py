"""These rules say what a bot may be called. No bot may pose as a house bot, or as someone else's bot."""

import hashlib
import re

from django.utils.text import slugify

from games.accounts.models import HANDLE_LENGTH, HANDLE_PATTERN, Player
from games.accounts.services.accounts import RESERVED_PREFIXES
from games.web.refusals import InvalidError


def handle_for(name: str) -> str:
    """Return the name if it is a valid handle, or else its slug, or else a code derived from it."""
    if re.fullmatch(HANDLE_PATTERN, name):
        return name
    slug, words = slugify(name), slugify(name, allow_unicode=True)
    if len(slug) * 2 > len(words):  # Use the slug only if most of the name is written in Latin letters.
        return slug[:HANDLE_LENGTH]
    return f"bot-{hashlib.sha256(words.encode()).hexdigest()[:8]}" if words else ""


def check_name(name: str, *, of: Player | None = None) -> None:
    """Refuse a name that is empty, reserved or taken. `of` is the bot that is being renamed, if any."""
    handle = handle_for(name)
    if not handle:
        raise InvalidError("A bot's name needs a letter or a digit.", code="invalid_handle", attr="name")
    if handle.lower().startswith(RESERVED_PREFIXES):
        detail = "A bot's name may not start with the word house or guest."
        raise InvalidError(detail, code="reserved_handle", attr="name")
    namesakes = Player.objects.filter(kind=Player.Kind.BOT, name__iexact=name, is_deleted=False)
    for others in (Player.objects.with_handle(handle), namesakes):
        if others.exclude(pk__in=[of.pk] if of else []).exists():
            raise InvalidError(f"The name {name} is taken. Pick another.", code="handle_taken", attr="name")
