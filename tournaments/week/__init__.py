"""A club's week: founding, the usual night, who is coming, reminders, and a member's own page."""
