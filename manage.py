#!/usr/bin/env python3
"""The `sgtmajor` command, for use in a checkout."""

from sgtmajor.cli import main

if __name__ == "__main__":
    main()
