"""How large a tournament may be."""

from tournaments.seating.field import MAX_PLAYERS

MOST_ARENA_BOTS = 300
MOST_ARENA_MATCHES = 20_000
MOST_ARENA_SITTINGS = 10_000
MOST_SCHEDULED_SITTINGS = 200
MOST_ARENA_SECONDS_PER_MOVE = 60
MOST_ARENA_BANK_SECONDS = 600

MOST_CLUB_PLAYERS = MAX_PLAYERS
MOST_CLUB_SITTINGS = 100

MOST_NIGHTS_ASKED = 1000
"""This limits both the number of nights that a season counts and the attendance that it requires."""
