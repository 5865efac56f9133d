"""Starts Wator from a checkout, and is the entry point of the frozen app."""

import sys

if __name__ == "__main__":
    try:
        from wator.cli import main

        sys.exit(main())
    except ModuleNotFoundError as missing:
        sys.exit(f"Wator needs {missing.name}. Run: python -m pip install -r requirements.txt")
