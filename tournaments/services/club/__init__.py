"""A club's members and its evenings, as a director runs them."""
