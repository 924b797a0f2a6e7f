"""Matches played with real cards, of which only the scores are kept."""
