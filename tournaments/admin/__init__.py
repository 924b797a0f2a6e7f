"""The admin pages. Each module registers its own."""

from tournaments.admin import matches, tournaments

__all__ = ["matches", "tournaments"]
