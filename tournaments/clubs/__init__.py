"""Clubs, their members and their joining links."""
