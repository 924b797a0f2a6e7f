"""Loads each feature's admin pages, since Django looks for an app's here."""

# ruff: noqa: F401
import tournaments.clubs.admin
import tournaments.events.admin.entries
import tournaments.events.admin.tournaments
import tournaments.nights.admin.sittings
