"""Code that is built into the Python runner, and runs inside it. It is there to help, not to confine."""
