"""Importing rosters and results. A night's import is planned and then written; a dry run only plans."""
