"""Standings of tournaments and seasons, and the running sums behind them."""
