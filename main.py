"""Starts Wator from a checkout, and is the entry point of the frozen app."""

import sys
from multiprocessing import freeze_support

if __name__ == "__main__":
    freeze_support()  # or a helper process of the frozen app would run the whole app again
    try:
        from wator.cli import main

        sys.exit(main())
    except ModuleNotFoundError as missing:
        sys.exit(f"Wator needs {missing.name}. Run: python -m pip install -r requirements.txt")
