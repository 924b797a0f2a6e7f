"""Fitting ratings and choosing who plays next. This is plain code, so that it can be simulated."""
