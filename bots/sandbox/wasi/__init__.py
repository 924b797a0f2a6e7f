"""Our own WASI preview 1: three streams, read-only files, a counted clock and seeded random numbers."""
