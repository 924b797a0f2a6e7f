"""Pages for accounts and matches, and what the other apps' pages are built from."""
