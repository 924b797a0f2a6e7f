"""Hints, and reviews of where players lost points."""
