"""House, webhook and polling bots, and the driving of their turns."""

import sgtmajor.old_paths  # noqa: F401
