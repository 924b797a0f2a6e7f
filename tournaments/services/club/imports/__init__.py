"""Loading rosters and results from files. A preview is the same import, rolled back."""
