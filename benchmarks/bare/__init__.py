"""The product with one more route: the least that a DRF view can do to lock and update a row."""
