"""Deciding who sits with whom. Players are plain numbers, randomness is passed in, and Django is not used."""
