"""The arithmetic that turns results into ranks, intervals and ratings. It does not use Django."""
