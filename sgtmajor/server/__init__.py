"""The three long-running parts: web, worker and scheduler. `serve` runs them in one process."""
