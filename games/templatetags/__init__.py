"""Tags and filters for every app's pages."""
