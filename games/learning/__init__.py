"""The rules as a visitor reads them, and a first lesson."""
