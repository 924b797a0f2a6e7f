"""Starting matches that have bots in them, and asking the bots for their moves."""
