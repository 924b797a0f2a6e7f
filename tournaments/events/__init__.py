"""What every tournament and season has: settings, entries, tables and results."""
