"""Loading rosters and results from files. Each is planned with no lock held, and a preview stops there."""
