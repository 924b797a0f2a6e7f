"""The turn loop with its clock and stand-in. The arena and `duel` both play through it."""
