"""This module imports each feature's models, since Django looks for an app's models here."""

# ruff: noqa: F401
import tournaments.clubs.models.club
import tournaments.clubs.models.joining
import tournaments.contests.models
import tournaments.daily.models
import tournaments.events.models.entry
import tournaments.events.models.event
import tournaments.events.models.result
import tournaments.events.models.schedule
import tournaments.events.models.season
import tournaments.events.models.sitting
import tournaments.events.models.tournament
import tournaments.ladder.models
import tournaments.nights.models.report
import tournaments.nights.models.swap
import tournaments.open_tables.models
import tournaments.spreadsheets.models
import tournaments.standings.models
import tournaments.week.models
