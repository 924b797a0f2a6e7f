"""The inner loops of search and luck, written once to run as plain Python or compiled by numba.

To keep the two alike and the compiled form fast, code here uses only numbers, tuples and sequences that
the caller supplies. It allocates nothing, and no integer outgrows 63 bits.
"""
