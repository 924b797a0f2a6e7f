"""Importing and exporting members and results as CSV and XLSX."""
