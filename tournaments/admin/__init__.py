"""The admin pages. Each module registers its own."""
