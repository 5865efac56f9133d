"""Matplotlib and Dask are optional: only charts and clusters need them."""

import sys
from importlib.util import find_spec

from wator.errors import UserError


def require_extra(module: str, purpose: str) -> None:
    """Says how to install the extra, if this part of it is missing."""
    if find_spec(module) is not None:
        return
    lacks = "the app leaves out" if getattr(sys, "frozen", False) else "is not installed"
    command = 'pip install ".[experiments]"'
    raise UserError(f"{purpose} needs {module}, which {lacks}. In Wator's source, run: {command}")
