"""The admin pages. Each module registers its own."""

from tournaments.admin import clubs, entries, sittings, tournaments

__all__ = ["clubs", "entries", "sittings", "tournaments"]
