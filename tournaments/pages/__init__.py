"""Pages for standings, events, clubs and the director's evening."""
