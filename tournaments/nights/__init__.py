"""A club's night: check-in, seating, scores and penalties."""
