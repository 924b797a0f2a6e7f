"""How large a club may be."""

MOST_MEMBERS = 5000
MAX_CLUB_NUMBER = 999_999
