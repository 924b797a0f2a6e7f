"""The referee: plain Python with no I/O. Time and randomness are passed in."""
