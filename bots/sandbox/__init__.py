"""Running uploaded code, which happens only inside WebAssembly. docs/sandbox.md states the limits."""
