"""Starts Wator from a checkout, and is the entry point of the frozen app."""

import sys

from wator.launcher import launch

if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()  # or a helper process would run the whole app again
    try:
        sys.exit(launch())
    except ModuleNotFoundError as missing:
        sys.exit(f"Wator needs {missing.name}. Run: python -m pip install -r requirements.txt")
