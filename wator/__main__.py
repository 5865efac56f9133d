"""`python -m wator` is the `wator` command."""

import sys

from wator.cli import main

if __name__ == "__main__":
    sys.exit(main())
