"""`house-search` and `house-expert`, which run the same search with different budgets."""

from bots.house.search.searcher import EXPERT, EXPERT_TO_WIN, SEARCH, Searcher

__all__ = ["EXPERT", "EXPERT_TO_WIN", "SEARCH", "Searcher"]
