"""What a Dask worker is asked to run. It is sent as text, which any Python can read.

A pickled function would need Wator in the scheduler too, and the bytecode of a student's species
crashes any other version of Python. So the worker first finds out whether it matches.
"""

import sys


def mismatch(python: str, version: str) -> "str | None":
    """What this worker has in place of that Python and that Wator. None if it has them."""
    own_python = f"{sys.version_info.major}.{sys.version_info.minor}"
    if own_python != python:
        return f"has Python {own_python}"
    try:
        import wator

        own_version = getattr(wator, "__version__", "1.0")
        if own_version != version:
            return f"has Wator {own_version}"
        import wator.experiments
    except ImportError as error:
        return "has no Wator" if error.name == "wator" else f"cannot import Wator ({error})"
    return None


def run(python: str, version: str, data: bytes, number: int) -> object:
    """A run's results, or else the mismatch: a worker may join at any time."""
    if found := mismatch(python, version):
        return found
    from wator.experiments.run import run_pickled

    return run_pickled(data, number)
