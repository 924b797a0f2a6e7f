"""Who sits with whom. Plain Python: players are numbers, and randomness is passed in."""
