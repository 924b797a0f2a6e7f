"""Matches, seats, rounds, exchanges and clocks."""
