"""House, webhook and polling bots, and the driving of their turns."""
