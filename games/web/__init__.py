"""Plumbing that every feature uses: refusals, logs, background work, and the parts of the API and pages."""
