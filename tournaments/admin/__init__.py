"""The admin pages. Each module registers its own."""

from tournaments.admin import clubs, entries, matches, sittings, tournaments

__all__ = ["clubs", "entries", "matches", "sittings", "tournaments"]
