"""Reads rosters and results from CSV and XLSX as people really save them, and writes both safely."""

from tournaments.sheets.names import Person
from tournaments.sheets.problems import Problem, SheetError
from tournaments.sheets.reading import Choices, Reading
from tournaments.sheets.results import Results, read_results
from tournaments.sheets.roster import Roster, read_roster
from tournaments.sheets.writing import CSV_TYPE, XLSX_TYPE, Value, write_csv, write_xlsx

__all__ = [
    "CSV_TYPE",
    "XLSX_TYPE",
    "Choices",
    "Person",
    "Problem",
    "Reading",
    "Results",
    "Roster",
    "SheetError",
    "Value",
    "read_results",
    "read_roster",
    "write_csv",
    "write_xlsx",
]
