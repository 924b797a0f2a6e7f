"""Reads rosters and results from CSV and XLSX as people really save them, and writes both safely."""

from tournaments.clubs.names import Person
from tournaments.spreadsheets.formats.problems import Problem, SheetError
from tournaments.spreadsheets.formats.reading import Choices, Reading
from tournaments.spreadsheets.formats.results import Results, read_results
from tournaments.spreadsheets.formats.roster import Roster, read_roster
from tournaments.spreadsheets.formats.writing import CSV_TYPE, XLSX_TYPE, Value, write_csv, write_xlsx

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
