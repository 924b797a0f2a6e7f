"""The REST routes for clubs, tournaments, seasons, schedules and the ladder."""
