"""Matches played here: seats, moves, clocks, and what each seat may see."""
