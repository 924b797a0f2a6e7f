"""What tables scored, and the sums that follow from it."""
