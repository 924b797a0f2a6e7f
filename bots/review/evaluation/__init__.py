"""This package works out what each choice in a match was worth, from what its seat knew.

It does not import Django.
"""
