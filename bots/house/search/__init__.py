"""`house-search` and `house-expert`, which run the same search with different budgets."""

from bots.house.search.searcher import EXPERT, SEARCH, Searcher

__all__ = ["EXPERT", "SEARCH", "Searcher"]
