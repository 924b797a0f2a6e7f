"""Arenas with a deadline, fixed entries, hidden results and marks."""
