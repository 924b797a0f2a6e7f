"""From results to ranks, intervals and ratings. Plain Python."""
