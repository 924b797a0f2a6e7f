"""`house-search` and `house-expert`: one search, with two budgets."""

from bots.house.search.searcher import EXPERT, SEARCH, Searcher

__all__ = ["EXPERT", "SEARCH", "Searcher"]
