"""The daily deal, and challenges to play the same cards."""
