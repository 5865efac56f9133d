"""`python -m wator` is the `wator` command."""

import sys

from wator.launcher import launch

if __name__ == "__main__":
    sys.exit(launch())
