"""This module imports each feature's admin pages, since Django looks for an app's admin pages here."""

# ruff: noqa: F401
import tournaments.arenas.admin
import tournaments.clubs.admin
import tournaments.events.admin.tournaments
import tournaments.nights.admin.entries
import tournaments.nights.admin.sittings
