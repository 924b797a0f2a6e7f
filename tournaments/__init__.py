"""Clubs, tournaments, seasons, schedules and standings."""
